package io.threadfirst.internal.client;

import io.threadfirst.internal.engine.Engine;
import io.threadfirst.internal.observe.Counts;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.settings.Settings;
import io.threadfirst.internal.time.Clock;
import java.util.concurrent.TimeUnit;

/**
 * An executor beside the pool that runs what admitted requests still have to do. It refuses nothing, so new requests
 * must be shed while it is backed up.
 *
 * <p>Its tasks carry no time. So a request that finds a backlog marks the end of it, and later ones see how long the
 * workers take to get there.
 */
public final class SideLane {
    private static final long LONGEST_WAIT = TimeUnit.SECONDS.toNanos(1);
    private static final long NO_MARK = Long.MIN_VALUE;

    private final Engine lane;
    private final LiveSettings poolSettings;
    private final Clock clock;
    private long mark = NO_MARK;
    private long markedAt;
    private volatile boolean late;

    public SideLane(Engine lane, LiveSettings poolSettings, Clock clock) {
        this.lane = lane;
        this.poolSettings = poolSettings;
        this.clock = clock;
    }

    public Engine engine() {
        return lane;
    }

    public boolean isBackedUp() {
        return (late || !lane.tasks().isEmpty()) && look();
    }

    private synchronized boolean look() {
        Counts counts = lane.ledger().counts();
        Settings pool = poolSettings.get();
        long now = clock.nanoTime();
        if (counts.backlog() == 0) {
            mark = NO_MARK;
            late = false;
        } else if (lane.tasks().frontPosition() >= mark) {
            // What is left may take as long again.
            late = late && counts.backlog() > counts.threads();
            mark = lane.tasks().endPosition();
            markedAt = now;
        } else if (now - markedAt >= Math.min(LONGEST_WAIT, pool.maxQueueWaitNanos())) {
            late = true;
        }
        return late || counts.backlog() > pool.queueCapacity();
    }
}
