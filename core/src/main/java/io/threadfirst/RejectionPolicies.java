package io.threadfirst;

import io.threadfirst.internal.settings.Check;
import io.threadfirst.internal.worker.Refusal;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Rejection policies for a {@link ThreadFirstExecutor}, beyond the JDK's four, which work too. Both throw {@link
 * RejectedExecutionException} once the pool is shut down.
 */
public final class RejectionPolicies {
    private static final Check CHECK = new Check("RejectionPolicies");

    private RejectionPolicies() {}

    /**
     * Blocks the submitter until there is room, and throws if there is none within the timeout or the submitter is
     * interrupted. Never use it where an I/O thread submits.
     */
    public static RejectedExecutionHandler waitForRoom(Duration timeout) {
        long nanos = CHECK.notNegative("timeout", timeout);
        return (task, executor) -> {
            ThreadFirstExecutor pool = ours(executor);
            try {
                pool.getQueue().putWithin(task, nanos);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                throw new RejectedExecutionException(
                        pool.getName() + ": task rejected because the wait for room was interrupted ("
                                + pool.engine.monitor().figures() + ")",
                        interrupted);
            }
        };
    }

    /** Passes the task to another executor. What that one throws reaches the submitter. */
    public static RejectedExecutionHandler overflowTo(Executor overflow) {
        CHECK.notNull("overflow", overflow);
        return (task, executor) -> {
            if (executor.isShutdown()) {
                throw Refusal.CLOSED.toException(ours(executor).engine.monitor());
            }
            overflow.execute(task);
        };
    }

    private static ThreadFirstExecutor ours(ThreadPoolExecutor executor) {
        if (executor instanceof ThreadFirstExecutor pool) {
            return pool;
        }
        throw new RejectedExecutionException("this policy needs a ThreadFirstExecutor, not " + executor);
    }
}
