package io.threadfirst.internal.worker;

import io.threadfirst.internal.observe.Monitor;
import io.threadfirst.internal.queue.TaskChain;
import io.threadfirst.internal.queue.Waiters;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.settings.Settings;
import org.jspecify.annotations.Nullable;

/**
 * Acts on the ledger's verdicts: it gets a worker to what has been stored, and frees the slot of what has ended.
 * Whoever takes work out of its store owns it, and reports here exactly once that it is finished.
 */
public final class Dispatcher {
    private final LiveSettings settings;
    private final Monitor monitor;
    private final Ledger ledger;
    private final IdleWorkers idle;
    private final WakePolicy wakePolicy;
    private final ThreadStarter starter;
    private final Termination termination;
    private final Waiters awaitingRoom = new Waiters();
    private final Waiters awaitingBacklog = new Waiters();

    Dispatcher(
            LiveSettings settings,
            Monitor monitor,
            Ledger ledger,
            IdleWorkers idle,
            WakePolicy wakePolicy,
            ThreadStarter starter,
            Termination termination) {
        this.settings = settings;
        this.monitor = monitor;
        this.ledger = ledger;
        this.idle = idle;
        this.wakePolicy = wakePolicy;
        this.starter = starter;
        this.termination = termination;
    }

    /** Returns where to wait for a free slot. */
    public Waiters awaitingRoom() {
        return awaitingRoom;
    }

    /** Returns where to wait for a backlog. */
    public Waiters awaitingBacklog() {
        return awaitingBacklog;
    }

    /**
     * Gets a worker to runnable work that has just been stored.
     *
     * @param seen the settings under which it was admitted
     * @return why there can be no worker, in which case the caller should take the work back
     */
    public @Nullable Throwable dispatch(Ledger.Verdict verdict, Settings seen) {
        // Also when growing: the new thread may fail, and an idle one may have appeared since the verdict.
        idle.wake(wakePolicy.submitterAllowance(), IdleWorkers.UNKNOWN_PROGRESS);
        if (verdict == Ledger.Verdict.GROW) {
            return starter.start();
        }
        if (verdict == Ledger.Verdict.QUEUE) {
            // A maximum raised between reading it and the admission did not see this task.
            if (settings.get().maxThreads() != seen.maxThreads()) {
                starter.growForBacklog();
            }
            queued();
        }
        return null;
    }

    /** Notes stored work that has to wait. */
    public void queued() {
        awaitingBacklog.signal();
        monitor.queued();
    }

    /**
     * Gets workers to held requests that have been let go.
     *
     * @param wake false if the caller is a worker that will take the only one itself
     */
    public void dispatchReleased(boolean wake) {
        if (wake) {
            idle.wake(wakePolicy.submitterAllowance(), IdleWorkers.UNKNOWN_PROGRESS);
        }
        starter.growForBacklog();
        awaitingRoom.signal();
    }

    void completed() {
        ledger.complete();
        awaitingRoom.signal();
    }

    /** Takes back a plain task that has not started. */
    public boolean withdraw(TaskChain.Slot task) {
        if (!task.take()) {
            return false;
        }
        withdrawn();
        tryTerminate();
        return true;
    }

    /** Frees the slot of work that will never run. The caller tells whom it must, and then calls {@link #tryTerminate}. */
    public void withdrawn() {
        ledger.withdraw();
        awaitingRoom.signal();
    }

    public void tryTerminate() {
        termination.tryTerminate();
    }
}
