package io.threadfirst.spring;

import io.threadfirst.PoolBuilder;
import io.threadfirst.ThreadFirstExecutor;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The server's pool, whose threads can stay with a request after the container has let go of it. Work that they do then
 * is part of that request: it counts for its route, and for what the pool learns.
 */
final class WebPool extends ThreadFirstExecutor {
    /** Null on other threads than a pool's. */
    private static final ThreadLocal<@Nullable Sequel> SEQUEL = new ThreadLocal<>();

    private static final class Sequel {
        boolean open;

        @Nullable
        Runnable task;
    }

    WebPool(PoolBuilder builder) {
        super(builder);
    }

    /** Returns whether the calling thread is a pool's, and has no {@link #continueWith} yet in its current task. */
    static boolean canContinue() {
        Sequel sequel = SEQUEL.get();
        return sequel != null && sequel.open;
    }

    static void continueWith(Runnable task) {
        Sequel sequel = Objects.requireNonNull(SEQUEL.get());
        sequel.open = false;
        sequel.task = task;
    }

    @Override
    protected void beforeExecute(Thread thread, Runnable task) {
        Sequel sequel = SEQUEL.get();
        if (sequel == null) {
            sequel = new Sequel();
            SEQUEL.set(sequel);
        }
        sequel.open = true;
    }

    @Override
    protected void afterExecute(Runnable finished, @Nullable Throwable failure) {
        Sequel sequel = Objects.requireNonNull(SEQUEL.get());
        Runnable task = sequel.task;
        sequel.open = false;
        sequel.task = null;
        if (task != null) {
            task.run();
        }
    }
}
