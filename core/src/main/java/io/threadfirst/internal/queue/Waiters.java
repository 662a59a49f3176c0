package io.threadfirst.internal.queue;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Callers blocked in the queue's {@code put} or {@code take}. With none, a signal is one volatile read. */
public final class Waiters {
    /** As a timeout, this means none: the thread shows as {@code WAITING}, as in the JDK's queues. */
    public static final long FOREVER = Long.MAX_VALUE;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final AtomicInteger count = new AtomicInteger();
    private volatile long version;

    /** Repeats {@code attempt} after each signal, until it gives something other than {@code notYet} or time is up. */
    public <T> @Nullable T await(long nanos, Supplier<@Nullable T> attempt, @Nullable T notYet)
            throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        count.incrementAndGet();
        try {
            long left = nanos;
            while (true) {
                // The attempt runs outside the lock, since it may start a thread. The version catches a signal
                // that comes between a failed attempt and the wait.
                long seen = version;
                T result = attempt.get();
                if (result != notYet || left <= 0) {
                    return result;
                }
                left = awaitChange(seen, left);
            }
        } finally {
            count.decrementAndGet();
        }
    }

    private long awaitChange(long seen, long nanos) throws InterruptedException {
        long began = System.nanoTime();
        lock.lockInterruptibly();
        try {
            for (long left = nanos; version == seen && left > 0; ) {
                if (nanos == FOREVER) {
                    changed.await();
                } else {
                    left = changed.awaitNanos(left);
                }
            }
        } finally {
            lock.unlock();
        }
        return nanos == FOREVER ? FOREVER : nanos - (System.nanoTime() - began);
    }

    public void signal() {
        if (count.get() > 0) {
            signal(false);
        }
    }

    public void signalAll() {
        signal(true);
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // written under the lock
    private void signal(boolean all) {
        lock.lock();
        try {
            version++;
            if (all) {
                changed.signalAll();
            } else {
                changed.signal();
            }
        } finally {
            lock.unlock();
        }
    }
}
