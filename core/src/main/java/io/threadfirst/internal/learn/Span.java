package io.threadfirst.internal.learn;

/**
 * What happened in a stretch of time.
 *
 * @param slow the finishes that took clearly longer than was usual for their route
 * @param runTimes the sum of the run times of the finishes
 * @param squares the sum of their squares
 * @param threadTime the time that requests spent running, finished or not
 */
record Span(
        double seconds,
        double arrivals,
        double starts,
        double finishes,
        double slow,
        double runTimes,
        double squares,
        double threadTime) {
    static final Span EMPTY = new Span(0, 0, 0, 0, 0, 0, 0, 0);

    /** Returns this span followed by {@code times} another, which may be a fraction or negative. */
    Span plus(Span other, double times) {
        return add(other, times, seconds + times * other.seconds);
    }

    /** Returns the sum of two routes' spans over the same time. */
    Span beside(Span other) {
        return add(other, 1, Math.max(seconds, other.seconds));
    }

    private Span add(Span other, double times, double length) {
        return new Span(
                length,
                arrivals + times * other.arrivals,
                starts + times * other.starts,
                finishes + times * other.finishes,
                slow + times * other.slow,
                runTimes + times * other.runTimes,
                squares + times * other.squares,
                threadTime + times * other.threadTime);
    }

    double perSecond(double count) {
        return seconds > 0 ? count / seconds : 0;
    }

    double throughput() {
        return perSecond(finishes);
    }

    double concurrency() {
        return perSecond(threadTime);
    }

    double growth() {
        return arrivals - finishes;
    }

    /** Returns whether arrivals outran finishes by more than chance would explain. */
    boolean isPilingUp() {
        return growth() > 1 + 0.05 * finishes + 1.5 * Math.sqrt(finishes);
    }

    /** Returns whether many more finishes were slow than usually are. A few very long ones swell the mean too. */
    boolean isSlowBeside(Span usual) {
        // A young route's share is no guide, since it was counted against its first few run times.
        double share = Math.min(0.3, usual.perFinish(usual.slow));
        return slow > (share + 0.15) * finishes + Math.sqrt(share * finishes);
    }

    double perFinish(double sum) {
        return finishes > 0 ? sum / finishes : 0;
    }

    /** Returns the mean run time of the finishes. */
    double mean() {
        return perFinish(runTimes);
    }

    /** Returns their standard deviation as a share of that. */
    double spread() {
        double mean = mean();
        return mean > 0 ? Math.sqrt(Math.max(0, perFinish(squares) / (mean * mean) - 1)) : 0;
    }

    /**
     * Estimates the true mean run time. Where run times vary, the finishes leave out the long ones that are still
     * running, so Little's law does better. Where they do not, threads finish in batches, which misleads that law.
     */
    double runTime() {
        double varied = Math.max(0, Math.min(1, 4 * (spread() - 0.35)));
        return varied * perFinish(threadTime) + (1 - varied) * mean();
    }

    /** Returns the standard error of {@link #runTime}, as a share of it. */
    double error() {
        return Math.max(0.1, Math.min(1.2, spread())) / Math.sqrt(Math.max(1, finishes));
    }
}
