package io.threadfirst.internal.worker;

import org.jspecify.annotations.Nullable;

/** The work that may run, as a worker sees it. */
public interface WorkSource {
    boolean hasWork();

    /** Takes a worker's next task. {@code justRead} is the time, or {@code Clock.UNREAD}. */
    @Nullable
    Runnable poll(long justRead);
}
