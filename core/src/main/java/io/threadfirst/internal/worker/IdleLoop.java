package io.threadfirst.internal.worker;

import io.threadfirst.internal.observe.Sampler;
import io.threadfirst.internal.queue.Backoff;
import io.threadfirst.internal.time.Clock;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What one worker does between tasks: it spins briefly, then parks, and it leaves when it is no longer wanted. */
final class IdleLoop {
    private final WorkSource work;
    private final IdleWorkers idle;
    private final Standby standby;
    private final WakePolicy policy;
    private final Retirement retirement;
    private final Ledger ledger;
    private final Clock clock;
    private final Sampler sampler;
    private final int generation;

    private final IdleWorkers.Place place = new IdleWorkers.Place();
    /** Whether {@link IdleWorkers} counts this worker as searching, or will once it is off the stack. */
    private boolean counted;

    private boolean leased;
    private boolean spinPays;

    IdleLoop(
            WorkSource work,
            IdleWorkers idle,
            Standby standby,
            WakePolicy policy,
            Retirement retirement,
            Ledger ledger,
            Clock clock,
            Sampler sampler,
            int generation) {
        this.work = work;
        this.idle = idle;
        this.standby = standby;
        this.policy = policy;
        this.retirement = retirement;
        this.ledger = ledger;
        this.clock = clock;
        this.sampler = sampler;
        this.generation = generation;
    }

    /** Returns the next task, or null once the worker has been uncounted or replaced. */
    @Nullable
    Runnable awaitTask() {
        reclaimLease();
        long idleSince = clock.nanoTime();
        boolean hasParked = false;
        boolean worthStandingBy = false;
        while (true) {
            if (hasParked || !spin(idleSince)) {
                if (retirement.patience(generation, idleSince) == 0 && retirement.retires(idleSince)) {
                    return null;
                }
                hasParked = true;
                if (worthStandingBy && policy.tasksAreTiny() && standby.takePost()) {
                    worthStandingBy = standBy(idleSince);
                } else {
                    park(idleSince, Retirement.NEVER);
                    // If this turns out to have been a needless wake-up, standing by will save the next ones.
                    worthStandingBy = true;
                }
            }
            if (retirement.dismisses(generation)) {
                return null;
            }
            Runnable stored = work.poll(Clock.UNREAD);
            if (stored != null) {
                if (hasParked) {
                    long idleNanos = clock.nanoTime() - idleSince;
                    spinPays = idleNanos < WakePolicy.SHORT_GAP_NANOS;
                    sampler.idled(idleNanos);
                }
                leased = policy.tasksAreTiny() && standby.lease(place);
                counted = false;
                if (!leased) {
                    passSearchOn();
                }
                return stored;
            }
        }
    }

    /** Takes the worker out of the idle workers' books, wherever it was, and leaves no task counting on it. */
    void quit() {
        reclaimLease();
        idle.leave(place);
        if (counted) {
            counted = false;
            passSearchOn();
        } else if (work.hasWork()) {
            idle.wake(1, IdleWorkers.UNKNOWN_PROGRESS);
        }
    }

    private void reclaimLease() {
        if (leased) {
            leased = false;
            counted = standby.reclaim(place);
        }
    }

    /** Stops counting as searching, and has another worker take over if more tasks are stored. */
    private void passSearchOn() {
        long progressBefore = place.takeProgressAtWake();
        idle.stopSearching();
        if (work.hasWork()) {
            long progress = ledger.completed();
            idle.wake(policy.workerAllowance(), progress);
            // Nothing finished during a whole wake-up, so tasks are blocking: the chain becomes a tree.
            if (progress == progressBefore) {
                idle.wake(Integer.MAX_VALUE, progress);
            }
        }
    }

    /**
     * Returns true, and searching, as soon as a task is in sight; false if it is time to park. It makes one task's round
     * trip three times as fast, and bursts of 16 to 100 about twice.
     */
    @SuppressWarnings("ThreadPriorityCheck") // nothing depends on the yield but speed
    private boolean spin(long idleSince) {
        if (!spinPays || !policy.startSpinning(idleSince)) {
            return false;
        }
        if (!counted) {
            counted = true;
            idle.startSearching();
        }
        long spun = 0;
        try {
            while (spun < WakePolicy.SPIN_NANOS) {
                // Tiny tasks run best in turn with their submitter, which may be waiting for this very core.
                if (policy.tasksAreTiny()) {
                    Thread.yield();
                }
                // Lets the submitter store several tasks undisturbed.
                Backoff.pause();
                spun = clock.nanoTime() - idleSince;
                if (work.hasWork()) {
                    return true;
                }
            }
            return false;
        } finally {
            policy.stopSpinning(idleSince, spun);
        }
    }

    /** Returns whether enough tasks ran meanwhile to do it again. */
    private boolean standBy(long idleSince) {
        long before = ledger.completed();
        try {
            park(idleSince, Standby.TICK_NANOS);
        } finally {
            standby.leavePost();
        }
        return ledger.completed() - before >= Standby.WORTHWHILE_TASKS;
    }

    /** Parks until woken, until it is time to try leaving, or for {@code atMost}. The worker is then searching. */
    private void park(long idleSince, long atMost) {
        idle.push(place);
        if (counted) {
            idle.stopSearching();
        }
        counted = true;
        // A task stored before this point may have woken nobody. This may wake the worker itself.
        if (work.hasWork()) {
            idle.wake(1, IdleWorkers.UNKNOWN_PROGRESS);
        }
        while (place.isParked()) {
            // Read after the push, so that a change of settings is either seen here or wakes this worker.
            long nanos = Math.min(retirement.patience(generation, idleSince), atMost);
            Thread.interrupted();
            if (nanos == Retirement.NEVER) {
                LockSupport.park(idle);
            } else if (nanos > 0) {
                LockSupport.parkNanos(idle, nanos);
            }
            if (nanos == 0 || atMost != Retirement.NEVER) {
                idle.leave(place);
            }
        }
    }
}
