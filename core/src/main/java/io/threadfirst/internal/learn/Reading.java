package io.threadfirst.internal.learn;

/**
 * What some routes did under one limit.
 *
 * @param error the standard error of the run time, as a share of it
 * @param mature whether it is as good as it will get in reasonable time
 */
record Reading(Span span, double error, boolean mature) {
    /** Above this share, more threads count as a help. */
    static final double SOME_HELP = 0.4;

    private static final double PRECISE = 0.035;

    /**
     * @param steadySince when the last of the requests that started under another limit had gone
     * @param patience the length at which it is mature in any case
     */
    static Reading of(Group group, double steadySince, double from, double to, double patience) {
        Span span = group.between(from, to);
        // Waits in a queue are alike, but not independent, so the usual spread counts too.
        double spread = Math.max(span.spread(), group.usual().spread());
        double chance = Math.max(0.1, Math.min(1.2, spread)) / Math.sqrt(span.finishes());
        // A run time tells of the concurrency when it began. Where that has changed since, Little's law misleads.
        double lag = Math.min(span.mean(), from - steadySince);
        double drift = Math.log(
                span.concurrency() / group.between(from - lag, to - lag).concurrency());
        double error = Math.hypot(chance, drift);
        return new Reading(span, error, error < PRECISE || span.seconds() > patience);
    }

    boolean isPrecise() {
        return error < PRECISE;
    }

    double runTime() {
        return span.runTime();
    }

    double concurrency() {
        return span.concurrency();
    }

    /** Counting finishes would not do, since threads that start together finish together. */
    double throughput() {
        return concurrency() / runTime();
    }

    /** Returns the factor by which a figure may be off. Looking early and often finds differences that are only chance. */
    double doubt() {
        return Math.exp((mature ? 1.7 : 3) * error);
    }

    /** Returns whether the throughput is surely less. A few long requests in the way are no loss until they stay. */
    boolean fallsShortOf(double throughput) {
        double best = mature ? throughput() : concurrency() / Math.min(runTime(), 1.2 * span.mean());
        return best * doubt() < throughput;
    }

    /** Returns how much of the change in concurrency went into throughput: 1 for all, 0 for none, NaN if unclear. */
    double helpSince(Reading before) {
        double change = Math.log(concurrency() / before.concurrency());
        if (Math.abs(change) < 0.03) {
            return Double.NaN;
        }
        double help = 1 - Math.log(runTime() / before.runTime()) / change;
        double helpError = Math.hypot(error, before.error) / Math.abs(change);
        boolean clear = Math.abs(help - SOME_HELP) > (mature ? 1 : 2.2) * helpError || (mature && helpError < 0.3);
        return clear ? help : Double.NaN;
    }

    /** Returns the throughput of two readings together. */
    double throughputWith(Reading other) {
        double share = span.finishes() / (span.finishes() + other.span.finishes());
        return share * throughput() + (1 - share) * other.throughput();
    }
}
