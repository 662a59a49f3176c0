package io.threadfirst.internal.queue;

/** An admitted task or request that had not started when it was last seen. */
public interface QueueEntry {
    /** Returns what users of the queue see. */
    Runnable visible();

    default boolean isForced() {
        return false;
    }
}
