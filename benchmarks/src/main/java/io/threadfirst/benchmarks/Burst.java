package io.threadfirst.benchmarks;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Reusable tasks that one thread submits and then waits for. Each signals on a cache line of its own, as separate
 * futures would: a shared latch would add contention that is not the pool's. Nothing here allocates or spins.
 */
final class Burst {
    private static final int INTS_PER_LINE = 16;
    private static final int PENDING = 0;
    private static final int AWAITED = 1;
    private static final int DONE = 2;

    private final Runnable[] tasks;
    private final AtomicIntegerArray states;
    private final int steps;
    private @Nullable Thread waiter;

    /** Creates {@code size} tasks that each do {@code steps} steps of arithmetic. */
    Burst(int size, int steps) {
        this.steps = steps;
        tasks = new Runnable[size];
        states = new AtomicIntegerArray((size + 2) * INTS_PER_LINE);
        for (int i = 0; i < size; i++) {
            int slot = slot(i);
            tasks[i] = () -> runTask(slot);
        }
    }

    private static int slot(int task) {
        return (task + 1) * INTS_PER_LINE;
    }

    private void runTask(int slot) {
        int x = slot;
        for (int i = 0; i < steps; i++) {
            x ^= x << 13;
            x ^= x >>> 17;
            x ^= x << 5;
        }
        states.setPlain(slot + 1, x);
        if (states.getAndSet(slot, DONE) == AWAITED) {
            LockSupport.unpark(waiter);
        }
    }

    /** Submits every task and waits for them all. */
    void runOn(Executor executor) {
        waiter = Thread.currentThread();
        for (int i = 0; i < tasks.length; i++) {
            states.setPlain(slot(i), PENDING);
            executor.execute(tasks[i]);
        }
        // Last first, so that the submitter is usually woken once.
        for (int i = tasks.length - 1; i >= 0; i--) {
            int slot = slot(i);
            if (states.get(slot) == PENDING && states.compareAndSet(slot, PENDING, AWAITED)) {
                while (states.get(slot) != DONE) {
                    LockSupport.park();
                }
            }
        }
    }

    /** Repeats the burst until the time is up, and returns the number of tasks that ran. */
    long repeatOn(Executor executor, long millis) {
        long end = System.nanoTime() + millis * 1_000_000;
        long count = 0;
        do {
            runOn(executor);
            count += tasks.length;
        } while (System.nanoTime() - end < 0);
        return count;
    }
}
