package io.threadfirst.internal.worker;

import io.threadfirst.internal.observe.Log;
import io.threadfirst.internal.observe.Monitor;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.settings.Settings;
import io.threadfirst.internal.time.Clock;
import java.util.Set;
import java.util.concurrent.ThreadFactory;

/**
 * The real thread starter of a pool whose only worker is busy, so that submitters leave their starts to one another. A
 * whole pool needs too many thread switches to get here for a model checker to look further.
 */
public final class BusyPoolsStarter {
    private final Ledger ledger = new Ledger();
    private final ThreadStarter starter;

    /** Each new thread ends with {@code onArrival}, and stays counted as if it were busy. */
    public BusyPoolsStarter(int cores, ThreadFactory factory, Clock clock, Runnable onArrival) {
        var roster = new Roster();
        var settings = new LiveSettings("race", Settings.DEFAULTS);
        Log log = new Monitor("race", null, clock, settings, ledger::counts, () -> null, roster::threads).log();
        var setup = new WorkerSetup(factory, Set.of(), 0, new WakePolicy(cores, false));
        var termination = new Termination(ledger, roster, log, () -> {}, Hooks.NONE);
        starter = new ThreadStarter(setup, settings, clock, log, ledger, roster, termination, () -> () -> {
            arrive();
            onArrival.run();
        });
        admit();
        roster.arrive();
    }

    /** Admits a task, which needs one more thread. */
    public void grow() {
        admit();
        starter.start();
    }

    public int threads() {
        return ledger.threads();
    }

    private void admit() {
        ledger.admit(Settings.DEFAULTS.maxThreads(), 0);
    }

    private void arrive() {
        starter.arrived();
    }
}
