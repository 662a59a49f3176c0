package io.threadfirst.netty.internal.group;

import io.netty.util.concurrent.DefaultPromise;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A group's alarms, and the scheduled tasks that its shutdown has to cancel. */
final class GroupTimer {
    private final GroupState state;
    private final ScheduledThreadPoolExecutor alarms;
    private final Set<DefaultPromise<?>> scheduled = ConcurrentHashMap.newKeySet();

    GroupTimer(String poolName, GroupState state) {
        this.state = state;
        // The thread only hands tasks over, and exists only while some are scheduled.
        alarms = new ScheduledThreadPoolExecutor(1, new DefaultThreadFactory(poolName + "-netty-timer", true));
        alarms.setRemoveOnCancelPolicy(true);
        alarms.setKeepAliveTime(10, TimeUnit.SECONDS);
        alarms.allowCoreThreadTimeOut(true);
    }

    /** Remembers a task until it is done, so that shutdown can cancel it. */
    void track(DefaultPromise<?> task) {
        state.checkRunning();
        scheduled.add(task);
        if (state.isShuttingDown()) {
            task.cancel(false);
        }
    }

    void untrack(DefaultPromise<?> task) {
        scheduled.remove(task);
    }

    Future<?> after(long nanos, Runnable task) {
        return alarms.schedule(task, nanos, TimeUnit.NANOSECONDS);
    }

    void cancelAll() {
        scheduled.forEach(task -> task.cancel(false));
    }

    void stop() {
        alarms.shutdownNow();
    }
}
