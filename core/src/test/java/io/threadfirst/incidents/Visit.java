package io.threadfirst.incidents;

/** One attempt by a client. Times are in seconds. */
final class Visit {
    final double arrived;
    /** How long it would take on an empty server. */
    final double work;

    final double patience;
    double started = Double.POSITIVE_INFINITY;
    double ended = Double.POSITIVE_INFINITY;
    boolean served;
    boolean shed;

    Visit(double arrived, double work, double patience) {
        this.arrived = arrived;
        this.work = work;
        this.patience = patience;
    }

    double latency() {
        return ended - arrived;
    }

    boolean answeredInTime() {
        return latency() <= patience;
    }

    boolean servedInTime() {
        return served && answeredInTime();
    }

    /** Returns whether any server could have served it in time. */
    boolean possible() {
        return work <= patience;
    }
}
