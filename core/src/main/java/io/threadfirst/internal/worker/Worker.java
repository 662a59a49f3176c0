package io.threadfirst.internal.worker;

import io.threadfirst.internal.time.Clock;
import org.jspecify.annotations.Nullable;

/** One thread's loop: it takes tasks and runs them until the pool no longer wants it. */
final class Worker implements Runnable {
    private final WorkSource work;
    private final TaskRunner runner;
    private final IdleLoop idleLoop;
    private final Retirement retirement;
    private final ThreadLifecycle lifecycle;
    private final int generation;

    private @Nullable ClassLoader contextClassLoader;
    private boolean settled;
    /** One request's finish is the next one's start, which spares a reading of the clock. */
    private long finishedAt = Clock.UNREAD;

    Worker(
            WorkSource work,
            TaskRunner runner,
            IdleLoop idleLoop,
            Retirement retirement,
            ThreadLifecycle lifecycle,
            int generation) {
        this.work = work;
        this.runner = runner;
        this.idleLoop = idleLoop;
        this.retirement = retirement;
        this.lifecycle = lifecycle;
        this.generation = generation;
    }

    @Override
    public void run() {
        contextClassLoader = Thread.currentThread().getContextClassLoader();
        boolean staying = true;
        try {
            int poolSize = lifecycle.arrive();
            while (staying) {
                try {
                    staying = settled ? step() : first(poolSize);
                } catch (Throwable failure) {
                    idleLoop.quit();
                    staying = lifecycle.staysAfter(failure);
                }
            }
        } finally {
            settle();
            idleLoop.quit();
            lifecycle.leave(staying);
        }
    }

    private boolean first(int poolSize) {
        lifecycle.enrol(poolSize);
        if (retirement.dismisses(generation)) {
            return false;
        }
        Runnable stored = work.poll(Clock.UNREAD);
        settle();
        if (stored != null) {
            runner.run(stored, contextClassLoader);
        }
        return true;
    }

    private void settle() {
        if (!settled) {
            settled = true;
            lifecycle.settle();
        }
    }

    /** A method of its own, so that no stack slot keeps a finished task alive while the worker is idle. */
    private boolean step() {
        if (retirement.dismisses(generation)) {
            return false;
        }
        Runnable stored = work.poll(finishedAt);
        finishedAt = Clock.UNREAD;
        if (stored == null && (stored = idleLoop.awaitTask()) == null) {
            return false;
        }
        finishedAt = runner.run(stored, contextClassLoader);
        return true;
    }
}
