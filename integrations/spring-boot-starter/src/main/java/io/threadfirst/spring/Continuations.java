package io.threadfirst.spring;

import io.threadfirst.ThreadFirstExecutor;
import java.time.Duration;
import java.util.concurrent.Executor;

/**
 * Runs Undertow's asynchronous dispatches and timeouts: on the pool while that has a thread, and else beside it, as on
 * Jetty. Behind a pool full of stuck {@code Callable}s, the timeouts that should end them would never run.
 */
final class Continuations implements Executor {
    private static final int THREADS_BESIDE = 200;

    private final ThreadFirstExecutor pool;
    private final ThreadFirstExecutor beside;

    Continuations(ThreadFirstExecutor pool) {
        this.pool = pool;
        this.beside = ThreadFirstExecutor.builder(pool.getName() + "-side")
                .logger(ApplicationLog.INSTANCE)
                .minThreads(0)
                .maxThreads(THREADS_BESIDE)
                .keepAlive(Duration.ofSeconds(15))
                .build();
    }

    @Override
    public void execute(Runnable task) {
        // What fits in neither waits in the pool, where it holds new requests back.
        if (!pool.tryExecute(task) && !beside.tryExecute(task)) {
            pool.force(task);
        }
    }

    void close() {
        beside.shutdownNow();
    }
}
