package io.threadfirst.internal.worker;

import io.threadfirst.internal.observe.Monitor;
import io.threadfirst.internal.observe.Sampler;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.settings.Settings;
import io.threadfirst.internal.time.Clock;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

/** A pool's threads as a whole. It puts this package's parts together. */
public final class Workers {
    private final Clock clock;
    private final Sampler sampler;
    private final Ledger ledger;
    private final Supplier<WorkSource> work;
    private final WakePolicy wakePolicy;
    private final IdleWorkers idle = new IdleWorkers();
    private final Standby standby = new Standby(idle);
    private final Renewal renewal;
    private final ThreadStarter starter;
    private final Retirement retirement;
    private final ThreadLifecycle lifecycle;
    private final Dispatcher dispatcher;
    private final TaskRunner runner;

    /** The source of {@code work} is asked for as each worker is made, since it needs the {@link #dispatcher} itself. */
    public Workers(
            WorkerSetup setup,
            LiveSettings settings,
            Clock clock,
            Sampler sampler,
            Monitor monitor,
            Ledger ledger,
            Roster roster,
            Termination termination,
            Hooks hooks,
            Supplier<WorkSource> work) {
        this.clock = clock;
        this.sampler = sampler;
        this.ledger = ledger;
        this.work = work;
        wakePolicy = setup.wakePolicy();
        renewal = new Renewal(clock, monitor.log(), idle, setup.renewalDelayNanos());
        starter =
                new ThreadStarter(setup, settings, clock, monitor.log(), ledger, roster, termination, this::newWorker);
        retirement = new Retirement(settings, clock, ledger, roster, renewal, starter);
        lifecycle = new ThreadLifecycle(setup.exitHooks(), monitor, ledger, roster, starter, termination);
        dispatcher = new Dispatcher(settings, monitor, ledger, idle, wakePolicy, starter, termination);
        runner = new TaskRunner(hooks, clock, monitor, wakePolicy, termination, dispatcher);
    }

    private Worker newWorker() {
        WorkSource source = work.get();
        int generation = renewal.generation();
        IdleLoop idleLoop =
                new IdleLoop(source, idle, standby, wakePolicy, retirement, ledger, clock, sampler, generation);
        return new Worker(source, runner, idleLoop, retirement, lifecycle, generation);
    }

    public Dispatcher dispatcher() {
        return dispatcher;
    }

    /** Starts a thread if there are fewer than the minimum. */
    public boolean prestart() {
        return starter.prestart();
    }

    /** Marks every existing thread for replacement. */
    public void renew() {
        renewal.begin();
    }

    public ThreadFactory factory() {
        return starter.factory();
    }

    public void setFactory(ThreadFactory factory) {
        starter.setFactory(factory);
    }

    /** Returns whether no thread is idle, or on its way to its first task. */
    public boolean areAllOccupied() {
        return idle.isEmpty() && starter.isSettled();
    }

    /** Has everyone who waits look at the ledger again, which has closed. */
    public void closed() {
        idle.wakeAll();
        dispatcher.awaitingRoom().signalAll();
    }

    public void settingsChanged(Settings before, Settings after) {
        // Parked workers need waking only if one of them may have to leave sooner than it planned.
        int threads = ledger.threads();
        if (after.maxThreads() < threads
                || (after.threadFloor() < threads
                        && (after.threadFloor() < before.threadFloor()
                                || after.keepAliveNanos() < before.keepAliveNanos()))) {
            idle.wakeAll();
        }
        starter.growForBacklog();
        dispatcher.awaitingRoom().signalAll();
    }
}
