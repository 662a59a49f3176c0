package io.threadfirst.jetty;

import io.threadfirst.internal.time.Clock;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.server.Connector;

/** How long the rest of a body is read and thrown away, so that its client gets to see the answer. */
final class DiscardLimit {
    /** After this many a fast client must let others have the selector. */
    static final int READS_IN_A_TURN = 64;

    private static final long QUIET_MILLIS = 5_000;
    private static final long LONGEST_MILLIS = 30_000;
    private static final long STOPPING_MILLIS = 2_000;

    private final Connector connector;
    private final Clock clock;
    private long deadline;

    DiscardLimit(Connector connector, Clock clock) {
        this.connector = connector;
        this.clock = clock;
        this.deadline = clock.nanoTime() + TimeUnit.MILLISECONDS.toNanos(LONGEST_MILLIS);
    }

    /** Returns the idle timeout to use instead of the given one. */
    long shorten(long idleMillis) {
        long quiet = isStopping() ? STOPPING_MILLIS : QUIET_MILLIS;
        return idleMillis > 0 ? Math.min(idleMillis, quiet) : quiet;
    }

    boolean isOver() {
        long now = clock.nanoTime();
        if (isStopping()) {
            deadline = now + Math.min(deadline - now, TimeUnit.MILLISECONDS.toNanos(STOPPING_MILLIS));
        }
        return now - deadline >= 0;
    }

    private boolean isStopping() {
        return connector.isShutdown() || !connector.getServer().isRunning();
    }
}
