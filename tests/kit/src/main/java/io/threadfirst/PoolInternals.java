package io.threadfirst;

import io.threadfirst.internal.time.Clock;
import java.util.List;

/** Gives the tests of other modules access to package-private members of core. */
public final class PoolInternals {
    private PoolInternals() {}

    public static PoolBuilder setClock(PoolBuilder builder, Clock clock) {
        return builder.clock(clock);
    }

    /** Returns, for each client that a request is waiting for, the nanoseconds since its last progress. */
    public static List<Long> getClientSilenceNanos(ThreadFirstExecutor pool) {
        return pool.clients.watchdog().getSilenceNanos();
    }
}
