package io.threadfirst.internal.worker;

import io.threadfirst.internal.observe.Log;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.time.Alarm;
import io.threadfirst.internal.time.Clock;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns the ledger's thread reservations into threads.
 *
 * <p>Starting a thread takes a hundred microseconds or more, too long for an event loop to do two hundred times. So a
 * submitter starts one only if no other is on its way, and that one starts the rest before it takes a task. Tasks are not
 * tied to threads, so the threads that it starts take the oldest ones meanwhile.
 */
final class ThreadStarter {
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final LiveSettings settings;
    private final Ledger ledger;
    private final Roster roster;
    private final Termination termination;
    private final Log log;
    private final Supplier<Runnable> newWorker;
    private final int maxStarters;
    private final Alarm retry;
    private volatile ThreadFactory factory;

    /** Reservations that nobody has begun to start. */
    private final AtomicInteger owed = new AtomicInteger();
    /** Threads being started, which have yet to look at {@link #owed}. */
    private final AtomicInteger launching = new AtomicInteger();
    /** Threads being started, which have yet to look for a task. */
    private final AtomicInteger unsettled = new AtomicInteger();
    /** New threads that are starting the owed ones before they take a task. */
    private final AtomicInteger starters = new AtomicInteger();

    ThreadStarter(
            WorkerSetup setup,
            LiveSettings settings,
            Clock clock,
            Log log,
            Ledger ledger,
            Roster roster,
            Termination termination,
            Supplier<Runnable> newWorker) {
        this.factory = setup.factory();
        this.maxStarters = setup.wakePolicy().few();
        this.settings = settings;
        this.log = log;
        this.ledger = ledger;
        this.roster = roster;
        this.termination = termination;
        this.newWorker = newWorker;
        this.retry = new Alarm(clock, log, this::growForBacklog);
    }

    ThreadFactory factory() {
        return factory;
    }

    void setFactory(ThreadFactory factory) {
        this.factory = factory;
    }

    /**
     * Starts the thread that the caller has reserved, or has it started.
     *
     * @return the cause, if the pool has no thread and this one failed
     */
    @Nullable
    Throwable start() {
        if (roster.present() == 0) {
            Throwable failure = launchReserved();
            return roster.present() == 0 ? failure : null;
        }
        // The mirror image of arrived(): one of the two sees the other's write, so nothing stays owed.
        owed.incrementAndGet();
        if (launching.get() == 0 && claimOwed()) {
            launchReserved();
        }
        return null;
    }

    boolean prestart() {
        return ledger.reserveUpTo(settings.get().minThreads()) && launchReserved() == null;
    }

    /** Adds threads for waiting tasks, as when the maximum was raised or an earlier start failed. */
    void growForBacklog() {
        // Bounded, because a failed start gives its reservation straight back.
        long wanted = ledger.shortfall();
        while (wanted-- > 0 && ledger.reserveForBacklog(settings.get().threadCeiling())) {
            if (start() != null) {
                return;
            }
        }
    }

    /** Starts a successor, which takes over the calling worker's place in the ledger, so the pool never runs short. */
    boolean replaceCaller() {
        if (launch() == null) {
            return true;
        }
        abandonOwed();
        return false;
    }

    /** Called by a new thread, which starts those that are owed before it takes a task. */
    void arrived() {
        launching.decrementAndGet();
        // Looks again after stepping down, since a newcomer may have left the job to this thread.
        while (owed.get() > 0 && step(starters, 1, maxStarters)) {
            while (claimOwed()) {
                launchReserved();
            }
            starters.decrementAndGet();
        }
    }

    /** Notes that a new thread has looked for its first task. */
    void settled() {
        unsettled.decrementAndGet();
    }

    boolean isSettled() {
        return owed.get() == 0 && unsettled.get() == 0;
    }

    private boolean claimOwed() {
        return step(owed, -1, 0);
    }

    /** Moves a count by one, unless it is at its bound. Unlike a lambda's first call, this needs no memory. */
    private static boolean step(AtomicInteger count, int by, int bound) {
        for (int seen; (seen = count.get()) != bound; ) {
            if (count.compareAndSet(seen, seen + by)) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Throwable launchReserved() {
        Throwable failure = launch();
        if (failure != null) {
            ledger.unreserve();
            abandonOwed();
        }
        return failure;
    }

    /** After a failed start. Others may have left their reservations to that thread; the retry makes up for all. */
    private void abandonOwed() {
        while (claimOwed()) {
            ledger.unreserve();
        }
        retry.ringIn(RETRY_NANOS);
        termination.tryTerminate();
    }

    private @Nullable Throwable launch() {
        unsettled.incrementAndGet();
        launching.incrementAndGet();
        try {
            Thread thread = factory.newThread(newWorker.get());
            if (thread == null) {
                throw new IllegalStateException("the thread factory returned null");
            }
            thread.start();
            return null;
        } catch (Throwable failure) {
            launching.decrementAndGet();
            unsettled.decrementAndGet();
            log.threadFailure(failure);
            return failure;
        }
    }
}
