package io.threadfirst.internal.worker;

import io.threadfirst.internal.observe.Sampler;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.settings.Settings;
import io.threadfirst.internal.time.Clock;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The real idle loop of a worker that is about to spin, for the calling thread to run. A whole pool needs too many thread switches to get here for a model checker to look further.
 */
public final class SpinningWorker implements WorkSource {
    public static final long HALF_A_SPIN_NANOS = WakePolicy.SPIN_NANOS / 2;

    private final AtomicInteger stored = new AtomicInteger();
    private final IdleWorkers idle = new IdleWorkers();
    private final IdleWorkers.Place colleague = new IdleWorkers.Place();
    private final WakePolicy policy;
    private final IdleLoop loop;

    public SpinningWorker(WakePolicy policy, Clock clock) {
        this.policy = policy;
        var ledger = new Ledger();
        var settings = new LiveSettings("race", Settings.DEFAULTS);
        var retirement = new Retirement(settings, clock, ledger, new Roster(), new Renewal(clock, null, idle, 0), null);
        loop = new IdleLoop(this, idle, new Standby(idle), policy, retirement, ledger, clock, new Sampler(clock), 0);
        // A task that comes soon after parking makes a worker spin the next time.
        submit();
        awaitTask();
    }

    public void parkColleague() {
        idle.push(colleague);
    }

    public boolean isColleagueParked() {
        return colleague.isParked();
    }

    public void submit() {
        stored.incrementAndGet();
        idle.wake(policy.submitterAllowance(), IdleWorkers.UNKNOWN_PROGRESS);
    }

    public Runnable awaitTask() {
        return loop.awaitTask();
    }

    @Override
    public boolean hasWork() {
        return stored.get() > 0;
    }

    @Override
    public Runnable poll(long justRead) {
        if (!hasWork()) {
            return null;
        }
        stored.decrementAndGet();
        return () -> {};
    }
}
