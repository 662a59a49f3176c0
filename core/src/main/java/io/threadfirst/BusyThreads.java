package io.threadfirst;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The threads that are doing one owner's work just now. It is for those who write an adapter: the pool is borrowed and
 * may be shared, so these are the only threads that a stopping server may wait for or interrupt.
 *
 * @param <T> what a thread is working on
 */
public final class BusyThreads<T> {
    private static final long POLL_MILLIS = 2;

    /** Roomy, so that busy threads seldom share a bin. */
    private final ConcurrentMap<Thread, T> work = new ConcurrentHashMap<>(256);

    /** Creates an empty set. */
    public BusyThreads() {}

    /** Adds the calling thread. Follow it with {@link #exit} in a {@code finally} block. */
    public void enter(T what) {
        work.put(Thread.currentThread(), what);
    }

    /** Removes the calling thread. No interrupt from this class reaches it afterwards. */
    public void exit() {
        work.remove(Thread.currentThread());
    }

    /** Returns what the calling thread is working on, or null if it has not entered. */
    public @Nullable T current() {
        return work.get(Thread.currentThread());
    }

    /** Returns a snapshot of the threads. */
    public List<Thread> threads() {
        return List.copyOf(work.keySet());
    }

    /** Interrupts a thread if it is one of these, and returns whether it was. */
    public boolean interrupt(Thread thread) {
        // Under the entry's lock, so that the thread cannot have moved on to somebody else's task.
        return work.computeIfPresent(thread, (busy, what) -> {
                    busy.interrupt();
                    return what;
                })
                != null;
    }

    /** Interrupts all but the calling thread, which may be a handler that is stopping its own server. */
    public void interruptOthers() {
        others().forEach(this::interrupt);
    }

    /**
     * Waits until no thread but the caller is left. It polls, so that finishing costs no signal.
     *
     * @param moreToCome whether to go on waiting even so, as for accepted work that has yet to start
     * @return false if the time ran out
     */
    public boolean awaitOthers(Duration timeout, BooleanSupplier moreToCome) throws InterruptedException {
        long began = System.nanoTime();
        long nanos = TimeUnit.NANOSECONDS.convert(timeout);
        while (moreToCome.getAsBoolean() || others().findAny().isPresent()) {
            if (System.nanoTime() - began >= nanos) {
                return false;
            }
            TimeUnit.MILLISECONDS.sleep(POLL_MILLIS);
        }
        return true;
    }

    private Stream<Thread> others() {
        Thread caller = Thread.currentThread();
        return work.keySet().stream().filter(thread -> !thread.equals(caller));
    }
}
