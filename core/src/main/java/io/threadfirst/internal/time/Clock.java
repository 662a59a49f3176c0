package io.threadfirst.internal.time;

import java.util.concurrent.Future;

/** The time and a timer, for a pool and its adapters. Tests inject a fake. */
public interface Clock {
    /** Stands for a time that the receiver must read for itself. */
    long UNREAD = Long.MIN_VALUE;

    long nanoTime();

    Future<?> schedule(Runnable action, long delayNanos);

    /** Runs an action now: on the timer's thread, if it has one. */
    default void execute(Runnable action) {
        action.run();
    }

    /**
     * Returns a timer that runs its actions on {@code serverTimer}, with delays measured by this clock. Unlike
     * {@link #schedule}, it needs no thread of the pool and outlives {@link #close}.
     */
    default Timer bind(Timer serverTimer) {
        return serverTimer;
    }

    /** Drops what is not due yet, and whatever is scheduled later. */
    void close();
}
