package io.threadfirst.internal.worker;

import io.threadfirst.internal.observe.Log;
import io.threadfirst.internal.time.Alarm;
import io.threadfirst.internal.time.Clock;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Replaces a pool's threads one at a time: there is one permit, and it comes back a delay after each use. */
final class Renewal {
    private final IdleWorkers idle;
    private final long delayNanos;
    private final AtomicInteger generation = new AtomicInteger();
    private final AtomicBoolean permit = new AtomicBoolean(true);
    private final Alarm nextTurn;

    Renewal(Clock clock, Log log, IdleWorkers idle, long delayNanos) {
        this.idle = idle;
        this.delayNanos = delayNanos;
        this.nextTurn = new Alarm(clock, log, () -> {
            permit.set(true);
            idle.wakeAll();
        });
    }

    /** Marks every existing thread for replacement. */
    void begin() {
        generation.incrementAndGet();
        idle.wakeAll();
    }

    int generation() {
        return generation.get();
    }

    boolean isDue(int workerGeneration) {
        return workerGeneration != generation.get() && permit.get();
    }

    boolean claim() {
        if (!permit.compareAndSet(true, false)) {
            return false;
        }
        nextTurn.ringIn(delayNanos);
        return true;
    }
}
