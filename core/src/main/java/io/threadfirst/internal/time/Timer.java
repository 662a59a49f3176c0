package io.threadfirst.internal.time;

/** A server's own scheduler, such as an event loop. {@link Clock#bind} makes its delays follow a pool's clock. */
@FunctionalInterface
public interface Timer {
    /** Runs {@code action} once on the scheduler's thread, after {@code delayNanos}. */
    Task schedule(Runnable action, long delayNanos);

    /** A scheduled action. */
    @FunctionalInterface
    interface Task {
        /** Has no effect if the action has started. */
        void cancel();
    }
}
