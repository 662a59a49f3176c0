package io.threadfirst.internal.worker;

import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.settings.Settings;
import io.threadfirst.internal.time.Clock;
import java.util.concurrent.TimeUnit;

/**
 * Decides when a worker leaves. None of this needs memory, so a full heap cannot keep a worker
 * from being uncounted.
 */
final class Retirement {
    static final long NEVER = Long.MAX_VALUE;
    /** How soon a worker that wants to leave looks again while a task is counted but not yet stored. */
    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final LiveSettings settings;
    private final Clock clock;
    private final Ledger ledger;
    private final Roster roster;
    private final Renewal renewal;
    private final ThreadStarter starter;

    Retirement(
            LiveSettings settings, Clock clock, Ledger ledger, Roster roster, Renewal renewal, ThreadStarter starter) {
        this.settings = settings;
        this.clock = clock;
        this.ledger = ledger;
        this.roster = roster;
        this.renewal = renewal;
        this.starter = starter;
    }

    /** Asked before each task. True means that the calling worker is uncounted or replaced, and must leave. */
    boolean dismisses(int generation) {
        // The roster is compared first because the ledger's word changes with every task.
        int max = settings.get().maxThreads();
        if (roster.present() > max && ledger.retireSurplus(max)) {
            return true;
        }
        return renewal.isDue(generation) && renewal.claim() && starter.replaceCaller();
    }

    /** Returns how long an idle worker stays parked; zero means that it should try to leave. */
    long patience(int generation, long idleSince) {
        Settings current = settings.get();
        int threads = ledger.threads();
        if (threads > current.maxThreads() || renewal.isDue(generation)) {
            return 0;
        }
        if (!ledger.isClosed()) {
            if (threads <= current.threadFloor()) {
                return NEVER;
            }
            long left = current.keepAliveNanos() - (clock.nanoTime() - idleSince);
            if (left > 0) {
                return left;
            }
        }
        return ledger.shortfall() < 0 ? 0 : RECHECK_NANOS;
    }

    /** Uncounts the calling worker, which is idle, if its time has come. */
    boolean retires(long idleSince) {
        Settings current = settings.get();
        if (ledger.retireSurplus(current.maxThreads())) {
            return true;
        }
        if (ledger.isClosed()) {
            return ledger.retireIdle(0);
        }
        return clock.nanoTime() - idleSince >= current.keepAliveNanos() && ledger.retireIdle(current.threadFloor());
    }
}
