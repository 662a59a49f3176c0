package io.threadfirst.internal.worker;

import io.threadfirst.internal.observe.Monitor;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** What happens as a worker's thread begins, fails and ends. */
final class ThreadLifecycle {
    private static final long PAUSE_AFTER_FAILURE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Set<Runnable> exitHooks;
    private final Monitor monitor;
    private final Ledger ledger;
    private final Roster roster;
    private final ThreadStarter starter;
    private final Termination termination;
    /** Made beforehand, so that the hooks run in a full heap too. */
    private final Consumer<Runnable> runHook = this::runHook;

    ThreadLifecycle(
            Set<Runnable> exitHooks,
            Monitor monitor,
            Ledger ledger,
            Roster roster,
            ThreadStarter starter,
            Termination termination) {
        this.exitHooks = exitHooks;
        this.monitor = monitor;
        this.ledger = ledger;
        this.roster = roster;
        this.starter = starter;
        this.termination = termination;
    }

    /** Counts the new thread in, and returns the pool's size with it. */
    int arrive() {
        int size = Math.min(roster.arrive(), ledger.threads());
        starter.arrived();
        return size;
    }

    /** The part of arriving that needs memory. It can be repeated. */
    void enrol(int size) {
        roster.enrol(size);
        monitor.threadStarted(size);
    }

    /** Notes that the new thread has looked for its first task. */
    void settle() {
        starter.settled();
    }

    /**
     * Deals with an error in the pool's own code, such as a full heap. The worker leaves if it can be spared. If not, it
     * goes on after a pause, since a successor might not start, and nothing else would run the tasks that count on it.
     *
     * @return false if the worker has been uncounted
     */
    boolean staysAfter(Throwable failure) {
        monitor.log().workerFailure(failure);
        if (ledger.retireIdle(0)) {
            return false;
        }
        Thread.interrupted();
        LockSupport.parkNanos(PAUSE_AFTER_FAILURE_NANOS);
        return true;
    }

    void leave(boolean stillCounted) {
        if (stillCounted) {
            ledger.unreserve();
        }
        Thread.interrupted();
        try {
            exitHooks.forEach(runHook);
        } finally {
            roster.leave();
            // The worker may have retired by a maximum that has been raised since, or as a request was let go.
            starter.growForBacklog();
            termination.tryTerminate();
        }
    }

    private void runHook(Runnable hook) {
        try {
            hook.run();
        } catch (Throwable failure) {
            monitor.log().error("a thread exit hook failed", failure);
        }
    }
}
