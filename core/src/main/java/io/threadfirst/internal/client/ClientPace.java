package io.threadfirst.internal.client;

import java.net.SocketTimeoutException;
import java.util.concurrent.TimeUnit;

/** How far one client is behind. It is plain code over the times that it is given, and is not thread-safe. */
final class ClientPace {
    /** Below the slowest mobile link, so that only a client that has all but stopped falls behind. */
    private static final long BYTES_A_SECOND = 240;

    private static final long NANOS_A_BYTE = TimeUnit.SECONDS.toNanos(1) / BYTES_A_SECOND;
    private static final long LONGEST_GRACE = TimeUnit.SECONDS.toNanos(5);

    private long timeout;
    private boolean waiting;
    private long settledAt;
    /** How long the open wait has gone without progress. */
    private long silence;
    /** The time spent waiting, less what the bytes have paid for. Bytes cannot pay in advance. */
    private long debt;

    ClientPace(long timeoutNanos) {
        this.timeout = timeoutNanos;
    }

    void setTimeout(long nanos) {
        timeout = nanos;
    }

    boolean isWaiting() {
        return waiting;
    }

    void setWaiting(boolean waits, long now) {
        settle(now);
        waiting = waits;
        silence = 0;
    }

    /** Brings the silence and the debt up to date. */
    void settle(long now) {
        if (waiting) {
            long passed = Math.max(0, now - settledAt);
            silence += passed;
            debt += passed;
        }
        settledAt = now;
    }

    void moved(long bytes) {
        silence = 0;
        debt = bytes > debt / NANOS_A_BYTE ? 0 : debt - bytes * NANOS_A_BYTE;
    }

    long getSilenceNanos() {
        return silence;
    }

    long debt() {
        return debt;
    }

    long grace() {
        return Math.min(LONGEST_GRACE, timeout / 6);
    }

    boolean hasTimedOut() {
        return silence >= timeout;
    }

    boolean isBehind() {
        return debt >= grace();
    }

    SocketTimeoutException failure() {
        return new SocketTimeoutException(
                hasTimedOut()
                        ? "the client sent or took nothing for " + TimeUnit.NANOSECONDS.toMillis(timeout) + " ms"
                        : "the client stayed below " + BYTES_A_SECOND + " bytes a second for "
                                + TimeUnit.NANOSECONDS.toMillis(grace()) + " ms while other requests waited");
    }
}
