package io.threadfirst.benchmarks;

import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import io.threadfirst.ShedReason;
import io.threadfirst.Sheddable;
import io.threadfirst.ThreadFirstExecutor;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Hands tasks to a pool as requests, through its overload protection. A refused one still runs, so that its submitter
 * is not left waiting, and {@link #requireNoneRefused} then fails.
 */
abstract class Admission implements Executor {
    private volatile @Nullable String refusal;

    /** Through {@code admit}. */
    static Admission to(ThreadFirstExecutor pool) {
        return new Admission() {
            @Override
            public void execute(Runnable task) {
                pool.admit(new Sheddable() {
                    @Override
                    public void run() {
                        task.run();
                    }

                    @Override
                    public void shed(ShedReason reason) {
                        refuse(task, reason.name());
                    }
                });
            }
        };
    }

    /** Through Netflix's limiter. Gradient2 takes in every sample, but cannot move the limit. */
    static Admission behindLimiter(Executor pool, int limit) {
        Limiter<Runnable> limiter = SimpleLimiter.newBuilder()
                .limit(Gradient2Limit.newBuilder()
                        .maxConcurrency(limit)
                        .initialLimit(limit)
                        .minLimit(limit)
                        .build())
                .build();
        return new Admission() {
            @Override
            public void execute(Runnable task) {
                Optional<Limiter.Listener> permit = limiter.acquire(task);
                if (permit.isEmpty()) {
                    refuse(task, "over the limit");
                    return;
                }
                Limiter.Listener listener = permit.get();
                pool.execute(() -> {
                    task.run();
                    listener.onSuccess();
                });
            }
        };
    }

    final void refuse(Runnable task, String reason) {
        refusal = reason;
        task.run();
    }

    final void requireNoneRefused() {
        if (refusal != null) {
            throw new IllegalStateException("a request was refused: " + refusal);
        }
    }
}
