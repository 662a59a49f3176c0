package io.threadfirst.internal.time;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The real clock. Its timer thread exists only while something is scheduled. */
public final class SystemClock implements Clock {
    private final ScheduledThreadPoolExecutor timer;

    public SystemClock(ThreadFactory timerThreads) {
        timer = new ScheduledThreadPoolExecutor(1, timerThreads, new ThreadPoolExecutor.DiscardPolicy());
        timer.setKeepAliveTime(5, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
        timer.setRemoveOnCancelPolicy(true);
        timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Future<?> schedule(Runnable action, long delayNanos) {
        return timer.schedule(action, delayNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void execute(Runnable action) {
        timer.execute(action);
    }

    @Override
    public void close() {
        timer.shutdown();
    }
}
