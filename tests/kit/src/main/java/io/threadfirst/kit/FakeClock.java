package io.threadfirst.kit;

import io.threadfirst.PoolBuilder;
import io.threadfirst.PoolInternals;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.time.Timer;
import io.threadfirst.waiting.ManualClock;
import java.util.concurrent.atomic.AtomicBoolean;

/** The clock of a test's pool and of its adapters. None of their timeouts expires until the test advances it. */
public final class FakeClock extends ManualClock implements Clock {
    /** Makes the pool that {@code builder} builds use this clock, and returns {@code builder}. */
    public PoolBuilder installOn(PoolBuilder builder) {
        return PoolInternals.setClock(builder, this);
    }

    /** An action that is due is passed to {@code serverTimer}, so it may run after {@link #advance} has returned. */
    @Override
    public Timer bind(Timer serverTimer) {
        return (action, delayNanos) -> {
            AtomicBoolean cancelled = new AtomicBoolean();
            Runnable unlessCancelled = () -> {
                if (!cancelled.get()) {
                    action.run();
                }
            };
            var unused = schedule(() -> serverTimer.schedule(unlessCancelled, 0), delayNanos);
            return () -> cancelled.set(true);
        };
    }

    /** Does nothing, since a server's timers outlive the pool that calls this. */
    @Override
    public synchronized void close() {}
}
