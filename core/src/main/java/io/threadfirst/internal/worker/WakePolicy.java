package io.threadfirst.internal.worker;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Decides how many workers to keep awake, from the sampled run times. It affects speed only: no invariant rests on it.
 *
 * <p>While tasks are long, each needs a thread of its own anyway, and the submitter wakes one for each. A wake-up costs
 * more than a short task, so for those only a few workers are woken at a time. Tiny tasks cost less than two cores
 * taking turns at the queue, so for those one worker is best, with a {@link Standby}.
 */
public final class WakePolicy {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /**
     * How long a worker looks for its next task before it parks. It must outlast the wake-up of a submitter that waited
     * for the last one, which takes 20 to 45 µs on a virtual machine.
     */
    static final long SPIN_NANOS = 60_000;

    /** A worker spins only if its last gap between tasks, with the wake-up that ended it, was shorter than this. */
    static final long SHORT_GAP_NANOS = 2 * SPIN_NANOS;

    private static final long LONG_TASK_NANOS = 200_000;
    /** Enough for a task that does little but wake the thread that waits for its result, even where that is slow. */
    private static final long BRIEF_TASK_NANOS = 30_000;

    private static final long TINY_TASK_NANOS = 500;
    private static final long CROWDED_OUT_NANOS = 1_000_000;
    private static final int CROWDED_OUT_PENALTY = 10;

    private final int few;
    private final boolean maySpin;
    private final AtomicInteger spinners = new AtomicInteger();
    private final Vote longTasks = new Vote(true);
    private final Vote briefTasks = new Vote(false);
    private final Vote tinyTasks = new Vote(false);
    /** Zero until a spinner has been crowded out. */
    private volatile long noSpinningUntil;

    /** A saturating count, so that the odd preempted task changes nothing. A lost update does no harm. */
    private static final class Vote {
        private static final int RANGE = 8;
        private volatile int ayes;

        Vote(boolean initially) {
            ayes = initially ? RANGE : 0;
        }

        void cast(boolean aye) {
            int current = ayes;
            int next = aye ? Math.min(current + 1, RANGE) : Math.max(current - 1, 0);
            if (next != current) {
                ayes = next;
            }
        }

        boolean carries() {
            return ayes > RANGE / 2;
        }
    }

    /** A spin ends by the clock, so {@code maySpin} needs one that moves by itself. */
    public WakePolicy(int cores, boolean maySpin) {
        this.few = Math.max(1, cores / 4);
        this.maySpin = maySpin && cores > 1;
    }

    public static WakePolicy forThisMachine(boolean maySpin) {
        return new WakePolicy(CORES, maySpin);
    }

    /** Returns how many threads may be waking, spinning or starting others at once. */
    int few() {
        return few;
    }

    void observeRequest(long runNanos) {
        // Spinning for requests only takes CPU from the I/O threads that bring them: 7 to 30% on Netty.
        observe(Math.max(runNanos, BRIEF_TASK_NANOS));
    }

    public void observe(long runNanos) {
        longTasks.cast(runNanos >= LONG_TASK_NANOS);
        briefTasks.cast(runNanos < BRIEF_TASK_NANOS);
        tinyTasks.cast(runNanos < TINY_TASK_NANOS);
    }

    boolean tasksAreTiny() {
        return tinyTasks.carries();
    }

    /** Returns how many searching workers make it needless for a submitter to wake another. */
    int submitterAllowance() {
        return longTasks.carries() ? Integer.MAX_VALUE : workerAllowance();
    }

    /** Returns the same for a worker that sees more tasks behind its own. */
    int workerAllowance() {
        return tasksAreTiny() ? 1 : few;
    }

    boolean startSpinning(long now) {
        long until = noSpinningUntil;
        if (!maySpin || !briefTasks.carries() || (until != 0 && now - until < 0)) {
            return false;
        }
        int current = spinners.get();
        return current < few && spinners.compareAndSet(current, current + 1);
    }

    void stopSpinning(long began, long nanos) {
        spinners.decrementAndGet();
        // The spinner gave its core to a thread that kept it. A parked worker would have been let in sooner.
        if (nanos > CROWDED_OUT_NANOS) {
            noSpinningUntil = began + nanos * CROWDED_OUT_PENALTY;
        }
    }
}
