package io.threadfirst.loadkit;

/**
 * One request and its outcome.
 *
 * @param dueNanos when it should have been sent, from the start of the load
 * @param status the HTTP status, {@link #GAVE_UP} or {@link #BROKEN}
 * @param latencyNanos from when it was due, not from when it was sent
 * @param lagNanos how long after it was due the load generator got to it
 */
public record Call(String path, long dueNanos, int status, long latencyNanos, long lagNanos) {
    /** The client's patience ran out. */
    public static final int GAVE_UP = 0;
    /** The connection failed or closed before the answer. */
    public static final int BROKEN = -1;

    /** Returns when the call ended, from the start of the load. */
    public long endNanos() {
        return dueNanos + latencyNanos;
    }
}
