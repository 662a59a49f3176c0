package io.threadfirst.incidents;

/** A figure by which an incident is judged, and the bound that it should keep. */
enum Target {
    /** Served in time, as a share of the best possible, from the onset. */
    SERVED(0.9, true),
    /** How much the p99 of those served has risen from the fifth second, as a share of what is allowed. */
    P99(1, false),
    /** Clients who got any answer before they left, from the fifth second. */
    ANSWERED(0.98, true),
    /** Requests shed or late from two seconds after the end, as a share. */
    AFTERWARDS(0, false),
    /** The share served in time of the traffic that is to be spared. */
    SPARED(0.99, true),
    /** How much its p99 has risen, in seconds. */
    SPARED_P99(0.05, false),
    /** Requests shed from load that fits. */
    SHED(0, false),
    /** Its p99 against that of a plain first-come pool. */
    SLOWER(1.05, false);

    private final double bound;
    private final boolean moreIsBetter;

    Target(double bound, boolean moreIsBetter) {
        this.bound = bound;
        this.moreIsBetter = moreIsBetter;
    }

    boolean isMetBy(double figure) {
        return badness(figure) <= badness(bound);
    }

    double badness(double figure) {
        return moreIsBetter ? -figure : figure;
    }
}
