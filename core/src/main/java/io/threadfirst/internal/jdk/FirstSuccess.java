package io.threadfirst.internal.jdk;

import io.threadfirst.internal.engine.PoolFuture;
import io.threadfirst.internal.queue.Waiters;
import io.threadfirst.internal.settings.Check;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** {@code invokeAny}. The inherited one queues wrappers, so the losers that it cancels would keep their slots. */
public final class FirstSuccess {
    private FirstSuccess() {}

    public static <T> T of(
            Collection<? extends Callable<T>> tasks, long nanos, Executor executor, PoolFuture.Owner owner, String pool)
            throws InterruptedException, ExecutionException, TimeoutException {
        Iterator<? extends Callable<T>> unsubmitted = tasks.iterator();
        if (!unsubmitted.hasNext()) {
            throw new Check(pool).failure("invokeAny needs at least one task");
        }
        long began = System.nanoTime();
        BlockingQueue<Future<T>> ended = new LinkedBlockingQueue<>();
        List<Future<T>> submitted = new ArrayList<>();
        try {
            for (int failures = 0; ; ) {
                Future<T> next = ended.poll();
                if (next == null && unsubmitted.hasNext()) {
                    PoolFuture<T> future = new PoolFuture<>(owner, unsubmitted.next()) {
                        @Override
                        protected void done() {
                            super.done();
                            ended.add(this);
                        }
                    };
                    submitted.add(future);
                    executor.execute(future);
                    continue;
                }
                if (next == null) {
                    next = nanos == Waiters.FOREVER
                            ? ended.take()
                            : ended.poll(nanos - (System.nanoTime() - began), TimeUnit.NANOSECONDS);
                }
                if (next == null) {
                    throw new TimeoutException(pool + ": no task of invokeAny succeeded in time");
                }
                try {
                    return next.get();
                } catch (ExecutionException | CancellationException failure) {
                    if (++failures == submitted.size() && !unsubmitted.hasNext()) {
                        throw failure instanceof ExecutionException last ? last : new ExecutionException(failure);
                    }
                }
            }
        } finally {
            // Last first: interrupting a running task would free its thread for a loser not yet cancelled.
            for (int i = submitted.size() - 1; i >= 0; i--) {
                submitted.get(i).cancel(true);
            }
        }
    }
}
