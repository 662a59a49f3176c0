package io.threadfirst.internal.worker;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The parked workers, most recently idle on top, and the count of searching ones: those that are awake without a task.
 *
 * <p>The rule that keeps tasks from stranding: while a task is stored and a worker is parked, some worker is searching.
 * A submitter stores its task and then reads the count; a worker lowers the count and then looks for tasks. One of the
 * two sees the other, and wakes a worker.
 */
final class IdleWorkers {
    static final long UNKNOWN_PROGRESS = -1;

    /** One worker's place on the stack. Written under the stack's lock. */
    static final class Place {
        private @Nullable Thread thread;
        private volatile boolean parked;
        private @Nullable Place above;
        private @Nullable Place below;
        private long progressAtWake = UNKNOWN_PROGRESS;

        boolean isParked() {
            return parked;
        }

        /** Returns, once, the pool's completed count at the time that another worker woke this one. */
        long takeProgressAtWake() {
            long progress = progressAtWake;
            progressAtWake = UNKNOWN_PROGRESS;
            return progress;
        }
    }

    private final AtomicInteger searching = new AtomicInteger();
    private volatile @Nullable Place top;

    /** Wakes the top worker unless {@code allowance} are searching already. */
    void wake(int allowance, long progress) {
        if (top == null || searching.get() >= allowance) {
            return;
        }
        Place place;
        synchronized (this) {
            place = top;
            if (place == null || searching.get() >= allowance) {
                return;
            }
            place.progressAtWake = progress;
            leave(place);
        }
        LockSupport.unpark(place.thread);
    }

    /** Wakes everyone, to read changed settings. */
    void wakeAll() {
        @Nullable Thread[] threads;
        synchronized (this) {
            int count = 0;
            for (Place place = top; place != null; place = place.below) {
                count++;
            }
            threads = new Thread[count];
            for (Place place; (place = top) != null; ) {
                threads[--count] = place.thread;
                leave(place);
            }
        }
        for (Thread thread : threads) {
            LockSupport.unpark(thread);
        }
    }

    /** Puts the calling worker on top. */
    synchronized void push(Place place) {
        place.thread = Thread.currentThread();
        Place below = top;
        place.below = below;
        if (below != null) {
            below.above = place;
        }
        place.parked = true;
        top = place;
    }

    /** Takes a worker off the stack, if it is on it, and counts it as searching. */
    synchronized void leave(Place place) {
        if (!place.parked) {
            return;
        }
        searching.incrementAndGet();
        if (place.above == null) {
            top = place.below;
        } else {
            place.above.below = place.below;
        }
        if (place.below != null) {
            place.below.above = place.above;
        }
        place.above = null;
        place.below = null;
        place.parked = false;
    }

    void startSearching() {
        searching.incrementAndGet();
    }

    /** The caller must look for stored tasks afterwards, since submitters have been counting on it. */
    void stopSearching() {
        searching.decrementAndGet();
    }

    boolean isEmpty() {
        return top == null && searching.get() == 0;
    }
}
