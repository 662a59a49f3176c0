package io.threadfirst.internal.worker;

import org.jspecify.annotations.Nullable;

/** The engine's calls back into the executor's overridable methods. */
public interface Hooks {
    Hooks NONE = new Hooks() {};

    default void beforeExecute(Thread thread, Runnable task) {}

    default void afterExecute(Runnable task, @Nullable Throwable thrown) {}

    default void terminated() {}
}
