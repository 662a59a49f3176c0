package io.threadfirst.internal.engine;

import io.threadfirst.ShedReason;
import io.threadfirst.internal.observe.Monitor;
import io.threadfirst.internal.queue.TaskChain;
import io.threadfirst.internal.queue.TaskWrapper;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.settings.Settings;
import io.threadfirst.internal.worker.Dispatcher;
import io.threadfirst.internal.worker.Ledger;
import io.threadfirst.internal.worker.Refusal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The way in for plain tasks, in three steps. The {@link Ledger} admits the task, and in the same atomic step reserves a
 * thread if none is free. The task is stored in the {@link TaskChain}. Then a worker is started or woken.
 */
public final class TaskIntake implements PoolFuture.Owner {
    /** The ways in differ only in how many waiting tasks they tolerate. */
    public enum Way {
        IF_THREAD_FREE,
        IF_ROOM,
        FORCED;

        long capacity(Settings settings) {
            return this == IF_ROOM ? settings.queueCapacity() : this == FORCED ? Ledger.UNLIMITED : 0;
        }
    }

    private final LiveSettings settings;
    private final Monitor monitor;
    private final TaskWrapper wrapper;
    private final TaskChain tasks;
    private final Ledger ledger;
    private final Dispatcher dispatcher;

    TaskIntake(
            LiveSettings settings,
            Monitor monitor,
            TaskWrapper wrapper,
            TaskChain tasks,
            Ledger ledger,
            Dispatcher dispatcher) {
        this.settings = settings;
        this.monitor = monitor;
        this.wrapper = wrapper;
        this.tasks = tasks;
        this.ledger = ledger;
        this.dispatcher = dispatcher;
    }

    /** Admits a task, or returns why not. */
    public @Nullable Refusal submit(Runnable task, Way way) {
        return submit(task, wrapper.wrap(task, way == Way.FORCED), way);
    }

    public void force(Runnable task) {
        Refusal refusal = submit(task, Way.FORCED);
        if (refusal != null) {
            monitor.rejected();
            throw refusal.toException(monitor);
        }
    }

    /** Returns a call that admits the task if there is room. It can be repeated, and the decorator still runs once. */
    public Supplier<@Nullable Refusal> attempts(Runnable task) {
        Runnable stored = wrapper.wrap(task, false);
        return () -> submit(task, stored, Way.IF_ROOM);
    }

    /** Waits for room. */
    public @Nullable Refusal submitWithin(Runnable task, long nanos) throws InterruptedException {
        return dispatcher.awaitingRoom().await(nanos, attempts(task), Refusal.FULL);
    }

    private @Nullable Refusal submit(Runnable task, Runnable stored, Way way) {
        Settings seen = settings.get();
        Ledger.Verdict verdict = ledger.admit(seen.threadCeiling(), way.capacity(seen));
        Refusal refusal = Refusal.of(verdict);
        if (refusal != null) {
            return refusal;
        }
        PoolFuture<?> future = task instanceof PoolFuture<?> ours && ours.belongsTo(this) ? ours : null;
        TaskChain.Slot slot;
        try {
            slot = tasks.add(stored, future != null || verdict == Ledger.Verdict.GROW);
        } catch (OutOfMemoryError unstored) {
            dispatcher.dispatch(verdict, seen);
            dispatcher.withdrawn();
            dispatcher.tryTerminate();
            throw unstored;
        }
        if (future != null && slot != null) {
            future.storedAt(slot);
        }
        Throwable noThread = dispatcher.dispatch(verdict, seen);
        return noThread != null && slot != null && dispatcher.withdraw(slot)
                ? new Refusal(ShedReason.NO_THREAD, noThread)
                : null;
    }

    @Override
    public void futureCancelled(TaskChain.Slot slot) {
        dispatcher.withdraw(slot);
    }

    @Override
    public void futureFailed() {
        monitor.failed();
    }
}
