package io.threadfirst.internal.client;

import io.threadfirst.ShedReason;
import io.threadfirst.internal.engine.Engine;
import io.threadfirst.internal.observe.Counts;
import java.util.concurrent.TimeUnit;

/** Counts the requests that one more free thread would help: those that wait, and those shed since the last count. */
final class ThreadShortfall {
    /** A handler may catch its failure and go on, so its thread is not awaited for longer than this. */
    private static final long FREEING_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Engine pool;
    private long shedBefore;
    private long completedBefore;
    private long freeing;
    private long freeingSince;

    ThreadShortfall(Engine pool) {
        this.pool = pool;
    }

    /** Notes a client that was cut off. Until its thread is free, nobody else need be for the same request. */
    void expectThread() {
        freeing++;
        freeingSince = pool.clock().nanoTime();
    }

    long poll() {
        long shed =
                pool.monitor().shedCount(ShedReason.QUEUE_FULL) + pool.monitor().shedCount(ShedReason.OVERLOAD);
        Counts counts = pool.ledger().counts();
        boolean overdue = pool.clock().nanoTime() - freeingSince >= FREEING_NANOS;
        freeing = overdue ? 0 : Math.max(0, freeing - (counts.completed() - completedBefore));
        completedBefore = counts.completed();
        long wanting = counts.backlog() + shed - shedBefore - freeing;
        shedBefore = shed;
        return wanting > 0 && lacksThreads(counts) ? wanting : 0;
    }

    /** At most half of the threads are kept for routes. With more free, and no learned limit, only a rule holds requests. */
    private boolean lacksThreads(Counts counts) {
        int maxThreads = pool.settings().get().maxThreads();
        return 2L * counts.busy() >= maxThreads
                || counts.backlog() > counts.held()
                || pool.scheduler().traffic().limit() < maxThreads;
    }
}
