package io.threadfirst.internal.worker;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The threads that really exist, where the {@link Ledger} counts those that are called for. */
public final class Roster {
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    /** Counted apart from the set, because adding to that takes memory, and can fail. */
    private final AtomicInteger present = new AtomicInteger();

    private final AtomicInteger peak = new AtomicInteger();

    /** Counts the calling thread, and returns how many there are. */
    int arrive() {
        return present.incrementAndGet();
    }

    /** Lists the calling thread, as one of {@code size}. */
    void enrol(int size) {
        threads.add(Thread.currentThread());
        peak.accumulateAndGet(size, Math::max);
    }

    void leave() {
        threads.remove(Thread.currentThread());
        present.decrementAndGet();
    }

    int present() {
        return present.get();
    }

    public boolean includes(Thread thread) {
        return threads.contains(thread);
    }

    public List<Thread> threads() {
        return List.copyOf(threads);
    }

    /** Returns the most threads so far. Those {@code counted} may not all arrive before one leaves, so it keeps them too. */
    public int peak(int counted) {
        return peak.accumulateAndGet(counted, Math::max);
    }
}
