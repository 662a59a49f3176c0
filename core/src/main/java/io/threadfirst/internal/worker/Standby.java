package io.threadfirst.internal.worker;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Lets a stream of very short tasks run without any wake-ups.
 *
 * <p>A worker that takes a task must normally wake a successor, in case that task blocks. Instead, one parked worker
 * can stand by with a short timeout. While it does, one running worker may hold a lease: it stays counted as searching,
 * so nobody is woken. The standby ends the lease whenever it wakes, and then searches itself. Bursts of 16
 * empty tasks run 1.8 times as fast for it, and bursts of 100 run 1.4 times as fast.
 */
final class Standby {
    /** How long other tasks can be held up if the leaseholder's task blocks. */
    static final long TICK_NANOS = 200_000;

    /** With fewer tasks in a tick, waking for each costs no more than standing by. */
    static final int WORTHWHILE_TASKS = 8;

    private final IdleWorkers idle;
    private final AtomicBoolean manned = new AtomicBoolean();
    private final AtomicReference<IdleWorkers.@Nullable Place> leaseholder = new AtomicReference<>();

    Standby(IdleWorkers idle) {
        this.idle = idle;
    }

    boolean takePost() {
        return !manned.get() && manned.compareAndSet(false, true);
    }

    /** The caller must be searching, so that it covers for the worker whose lease ends. */
    void leavePost() {
        manned.set(false);
        if (leaseholder.getAndSet(null) != null) {
            idle.stopSearching();
        }
    }

    /** If this returns true, the searching worker's count has passed to the lease, and it may run tasks. */
    boolean lease(IdleWorkers.Place worker) {
        if (!manned.get() || !leaseholder.compareAndSet(null, worker)) {
            return false;
        }
        // The standby may have left between the two steps above, without seeing the lease.
        return manned.get() || !reclaim(worker);
    }

    /** Returns whether the worker still held the lease, in which case it is searching again. */
    boolean reclaim(IdleWorkers.Place worker) {
        return leaseholder.compareAndSet(worker, null);
    }
}
