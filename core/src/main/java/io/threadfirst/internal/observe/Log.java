package io.threadfirst.internal.observe;

import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.time.FailureLog;
import java.lang.System.Logger.Level;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A pool's log lines, each led by its name. Logging never throws, and never waits for the logger. */
public final class Log implements FailureLog {
    private static final long REPEAT_INTERVAL = TimeUnit.SECONDS.toNanos(10);

    private final Clock clock;
    private final LogWriter writer;
    private final AtomicLong lastThreadFailure;
    private final AtomicLong lastWorkerFailure;
    private final AtomicLong lastShedHandlerFailure;

    Log(Clock clock, LogWriter writer) {
        this.clock = clock;
        this.writer = writer;
        long longAgo = clock.nanoTime() - REPEAT_INTERVAL;
        this.lastThreadFailure = new AtomicLong(longAgo);
        this.lastWorkerFailure = new AtomicLong(longAgo);
        this.lastShedHandlerFailure = new AtomicLong(longAgo);
    }

    boolean warns() {
        return writer.isOn(Level.WARNING);
    }

    void warn(String message) {
        writer.add(Level.WARNING, message, null);
    }

    @Override
    public void error(String message, Throwable cause) {
        writer.add(Level.ERROR, message, cause);
    }

    @Override
    public void threadFailure(Throwable cause) {
        if (isDue(lastThreadFailure)) {
            writer.add(Level.WARNING, "could not start a thread", cause);
        }
    }

    public void workerFailure(Throwable cause) {
        if (isDue(lastWorkerFailure)) {
            error("a worker failed between tasks", cause);
        }
    }

    public void shedHandlerFailure(Throwable cause) {
        if (isDue(lastShedHandlerFailure)) {
            error("the shed handler failed, so the usual answer was sent", cause);
        }
    }

    /** Limits the rate of a failure that is retried many times a second. */
    private boolean isDue(AtomicLong lastLogged) {
        long last = lastLogged.get();
        long now = clock.nanoTime();
        return now - last >= REPEAT_INTERVAL && lastLogged.compareAndSet(last, now);
    }
}
