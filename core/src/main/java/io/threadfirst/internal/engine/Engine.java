package io.threadfirst.internal.engine;

import io.threadfirst.internal.admission.Scheduler;
import io.threadfirst.internal.observe.Monitor;
import io.threadfirst.internal.observe.Sampler;
import io.threadfirst.internal.observe.Traffic;
import io.threadfirst.internal.queue.TaskChain;
import io.threadfirst.internal.queue.TaskWrapper;
import io.threadfirst.internal.settings.Check;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.settings.Settings;
import io.threadfirst.internal.settings.SettingsDraft;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.worker.Dispatcher;
import io.threadfirst.internal.worker.Hooks;
import io.threadfirst.internal.worker.Ledger;
import io.threadfirst.internal.worker.Roster;
import io.threadfirst.internal.worker.Termination;
import io.threadfirst.internal.worker.WorkSource;
import io.threadfirst.internal.worker.Workers;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds a pool's parts, each from those before it, and carries out the commands that concern them all. No part knows
 * the engine.
 */
public final class Engine {
    private final LiveSettings settings;
    private final Clock clock;
    private final Ledger ledger = new Ledger();
    private final Roster roster = new Roster();
    private final TaskChain tasks = new TaskChain();
    private final Monitor monitor;
    private final Termination termination;
    private final Workers workers;
    private final TaskIntake intake;
    private final Scheduler scheduler;
    private final ReadyWork readyWork;
    private final Backlog backlog;

    /** {@code owner} counts this engine's sheds, if it is a lane of another. */
    public Engine(EngineSetup setup, Hooks hooks, @Nullable Monitor owner) {
        String name = setup.name();
        settings = new LiveSettings(name, setup.settings());
        clock = setup.clocks().apply("timer-" + name);
        monitor = new Monitor(
                name,
                setup.logger(),
                setup.clocks().apply("log-" + name),
                settings,
                ledger::counts,
                this::traffic,
                roster::threads);
        termination = new Termination(ledger, roster, monitor.log(), this::cleanUp, hooks);

        Sampler sampler = new Sampler(clock);
        workers = new Workers(
                setup.workers(),
                settings,
                clock,
                sampler,
                monitor,
                ledger,
                roster,
                termination,
                hooks,
                this::readyWork);
        Dispatcher dispatcher = workers.dispatcher();

        TaskWrapper wrapper = new TaskWrapper(new Check(name), sampler, setup.decorator());
        intake = new TaskIntake(settings, monitor, wrapper, tasks, ledger, dispatcher);
        Monitor counting = owner == null ? monitor : owner;
        scheduler = new Scheduler(settings, clock, monitor, counting::shed, wrapper, tasks, ledger, dispatcher);
        readyWork = new ReadyWork(tasks, scheduler);
        backlog = new Backlog(tasks, scheduler, ledger, dispatcher, workers::areAllOccupied);
    }

    private WorkSource readyWork() {
        return readyWork;
    }

    private Traffic traffic() {
        return scheduler.traffic();
    }

    private void cleanUp() {
        clock.close();
        monitor.close();
    }

    public String name() {
        return monitor.poolName();
    }

    /** For reading; a change goes through {@link #reconfigure}. */
    public LiveSettings settings() {
        return settings;
    }

    /** Its timer serves deadlines, so no action may block it. */
    public Clock clock() {
        return clock;
    }

    public TaskChain tasks() {
        return tasks;
    }

    public Ledger ledger() {
        return ledger;
    }

    public Roster roster() {
        return roster;
    }

    public Monitor monitor() {
        return monitor;
    }

    public Termination termination() {
        return termination;
    }

    public Workers workers() {
        return workers;
    }

    public TaskIntake intake() {
        return intake;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public Backlog backlog() {
        return backlog;
    }

    public void reconfigure(Consumer<SettingsDraft> change) {
        Settings before = settings.change(change);
        workers.settingsChanged(before, settings.get());
        scheduler.settingsChanged();
    }

    public void shutdown() {
        termination.close(false);
        workers.closed();
        termination.tryTerminate();
    }

    public List<Runnable> shutdownNow() {
        termination.close(true);
        workers.closed();
        // Emptied before the interrupts, which would free the workers to take these very tasks.
        List<Runnable> unstarted = backlog.drainForShutdown();
        roster.threads().forEach(Thread::interrupt);
        // A stuck task can keep the pool from terminating, and so from logging its last line, until the JVM exits.
        monitor.logSheds();
        termination.tryTerminate();
        return unstarted;
    }
}
