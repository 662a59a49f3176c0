package io.threadfirst.internal.worker;

import io.threadfirst.internal.observe.Counts;
import io.threadfirst.internal.queue.Backoff;
import io.threadfirst.internal.settings.Settings;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The counts on which every decision rests.
 *
 * <p>One word holds the number of tasks ever admitted, the closed flag and the thread count. Admission, growth,
 * retirement and shutdown each compare-and-set that word, so they cannot race. The unfinished count is the admitted
 * count less the finished ones, which live on another cache line, so that workers and submitters do not write to the
 * same one. The finished counts only rise: a stale reading overstates what is unfinished, which is safe for admitting a
 * task and for retiring a thread. Growth and refusal take a fresh reading.
 *
 * <p>Admitted is not the same as runnable. A request that the scheduler holds back takes a place in the queue, but calls
 * for no thread and keeps none from retiring. The held count is outside the word. It rises after an admission and falls
 * before a withdrawal, so it too errs towards more work: that can start a thread early, and never strands a task.
 */
public final class Ledger {
    private static final int THREAD_BITS = Integer.bitCount(Settings.THREAD_CEILING);
    private static final long CLOSED = 1L << THREAD_BITS;
    // The admitted count takes the top 39 bits and wraps; only its distance from the finished count is used.
    private static final int ADMITTED_SHIFT = THREAD_BITS + 1;
    private static final long ONE_ADMITTED = 1L << ADMITTED_SHIFT;

    /** More tasks than a heap can hold, yet well inside the wrapping range. */
    public static final long UNLIMITED = 1L << 36;

    // Indices 128 bytes apart, since processors fetch cache lines in pairs.
    private static final int WORD = 16;
    private static final int FINISHED_SEEN = WORD + 1;
    private static final int COMPLETED = 34;
    private static final int WITHDRAWN = COMPLETED + 1;
    private final AtomicLongArray cells = new AtomicLongArray(52);
    private volatile int held;

    public enum Verdict {
        /** Admitted, and a thread is free for it. */
        HAND_OFF,
        /** Admitted, and a thread was reserved, which the caller must start. */
        GROW,
        /** Admitted, and it may have to wait. */
        QUEUE,
        FULL,
        CLOSED
    }

    /** Admits work that may run, unless the ledger is closed, or no thread is left and {@code capacity} tasks wait. */
    public Verdict admit(int maxThreads, long capacity) {
        while (true) {
            long word = cells.get(WORD);
            if (isClosed(word)) {
                return Verdict.CLOSED;
            }
            int threads = threads(word);
            boolean mayGrow = threads < maxThreads;
            int heldBack = 0;
            long runnable = unfinished(word, cells.getOpaque(FINISHED_SEEN));
            if (runnable >= (mayGrow ? threads : maxThreads + capacity)) {
                long finished = seeFinished();
                heldBack = held;
                runnable = unfinished(word, finished) - heldBack;
                if (runnable >= maxThreads + Math.max(0, capacity - heldBack)) {
                    return Verdict.FULL;
                }
            }
            boolean noneFree = runnable >= Math.min(threads, maxThreads);
            boolean grow = noneFree && mayGrow;
            if (cells.compareAndSet(WORD, word, word + ONE_ADMITTED + (grow ? 1 : 0))) {
                // A request let go since the held count was read may be counting on the same thread.
                if (grow || (heldBack > 0 && reserveForBacklog(maxThreads))) {
                    return Verdict.GROW;
                }
                return noneFree ? Verdict.QUEUE : Verdict.HAND_OFF;
            }
            Backoff.pause();
        }
    }

    /** Admits a request that may not run yet, if the queue has room. The caller then adds it to the held count. */
    public Verdict admitToHold(int maxThreads, long capacity) {
        while (true) {
            long word = cells.get(WORD);
            if (isClosed(word)) {
                return Verdict.CLOSED;
            }
            if (held + Math.max(0, runnable(word) - maxThreads) >= capacity) {
                return Verdict.FULL;
            }
            if (cells.compareAndSet(WORD, word, word + ONE_ADMITTED)) {
                return Verdict.QUEUE;
            }
        }
    }

    /** Returns whether less than so much work is unfinished. */
    public boolean hasFewerThan(int bound) {
        long word = cells.get(WORD);
        return unfinished(word, cells.getOpaque(FINISHED_SEEN)) < bound || unfinished(word, seeFinished()) < bound;
    }

    private long seeFinished() {
        long finished = finished();
        cells.setOpaque(FINISHED_SEEN, finished);
        return finished;
    }

    public int held() {
        return held;
    }

    /** For the scheduler alone. After lowering the count, it must find threads for what it has let go. */
    public void setHeld(int requests) {
        held = requests;
    }

    void complete() {
        cells.getAndIncrement(COMPLETED);
    }

    /** Accounts for an admitted task that will never run. */
    void withdraw() {
        cells.getAndIncrement(WITHDRAWN);
    }

    /** Reserves a thread for a task that has none. This works when closed too, since admitted tasks must still run. */
    boolean reserveForBacklog(int maxThreads) {
        while (true) {
            long word = cells.get(WORD);
            if (threads(word) >= maxThreads) {
                return false;
            }
            // A no is checked against the word too: the held count may include a request admitted since.
            boolean needed = runnable(word) > threads(word);
            if (needed ? cells.compareAndSet(WORD, word, word + 1) : word == cells.get(WORD)) {
                return needed;
            }
        }
    }

    /** Reserves a thread if there are fewer than {@code wanted}. */
    boolean reserveUpTo(int wanted) {
        while (true) {
            long word = cells.get(WORD);
            if (isClosed(word) || threads(word) >= wanted) {
                return false;
            }
            if (cells.compareAndSet(WORD, word, word + 1)) {
                return true;
            }
        }
    }

    /** Gives back a reservation whose thread did not start, or has died. */
    void unreserve() {
        cells.getAndDecrement(WORD);
    }

    /** Uncounts the calling thread if there are more than {@code maxThreads}, whatever work is left. */
    boolean retireSurplus(int maxThreads) {
        return retire(maxThreads, false);
    }

    /** Uncounts the calling thread if there are more than {@code floor}, and enough others for every task. */
    boolean retireIdle(int floor) {
        return retire(floor, true);
    }

    private boolean retire(int floor, boolean onlyIfUnneeded) {
        while (true) {
            long word = cells.get(WORD);
            // An admission that counted on this thread changes the word, so it is either seen here or fails the swap.
            if (threads(word) <= floor || (onlyIfUnneeded && runnable(word) >= threads(word))) {
                return false;
            }
            if (cells.compareAndSet(WORD, word, word - 1)) {
                return true;
            }
        }
    }

    void close() {
        cells.getAndUpdate(WORD, word -> word | CLOSED);
    }

    public boolean isClosed() {
        return isClosed(cells.get(WORD));
    }

    public int threads() {
        return threads(cells.get(WORD));
    }

    /** Returns the runnable tasks less the threads, which is negative if some thread is free. It needs no memory. */
    long shortfall() {
        while (true) {
            long word = cells.get(WORD);
            long shortfall = runnable(word) - threads(word);
            if (word == cells.get(WORD)) {
                return shortfall;
            }
        }
    }

    /** Returns whether a closed ledger has no thread and no task left. It needs no memory. */
    boolean isDrained() {
        // Read first: once nothing is unfinished, nothing can reserve a thread.
        long finished = finished();
        long word = cells.get(WORD);
        return threads(word) == 0 && unfinished(word, finished) == 0;
    }

    public Counts counts() {
        while (true) {
            long word = cells.get(WORD);
            long completed = completed();
            long unfinished = unfinished(word, completed + cells.get(WITHDRAWN));
            int heldBack = held;
            if (word == cells.get(WORD)) {
                return new Counts(threads(word), (int) Math.min(unfinished, Integer.MAX_VALUE), heldBack, completed);
            }
        }
    }

    public long completed() {
        return cells.get(COMPLETED);
    }

    private long finished() {
        return completed() + cells.get(WITHDRAWN);
    }

    /** The held count is read last, so that a held request that is withdrawn meanwhile is not taken off twice. */
    private long runnable(long word) {
        return unfinished(word, finished()) - held;
    }

    private static boolean isClosed(long word) {
        return (word & CLOSED) != 0;
    }

    private static int threads(long word) {
        return (int) word & Settings.THREAD_CEILING;
    }

    private static long unfinished(long word, long finished) {
        return (word - (finished << ADMITTED_SHIFT)) >> ADMITTED_SHIFT;
    }
}
