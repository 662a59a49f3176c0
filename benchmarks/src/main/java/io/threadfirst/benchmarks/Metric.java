package io.threadfirst.benchmarks;

import org.jspecify.annotations.Nullable;

/**
 * A figure that a row reports.
 *
 * @param hasRatio false where a ratio would say nothing, as when a figure may be zero
 * @param against the contender that the ratio is taken against; null for the best peer
 * @param table the heading of the table that it goes in, if its suite has several
 */
record Metric(
        String key,
        String unit,
        boolean moreIsBetter,
        boolean hasRatio,
        @Nullable String against,
        String table) {

    static Metric more(String key, String unit) {
        return new Metric(key, unit, true, true, null, "");
    }

    static Metric less(String key, String unit) {
        return new Metric(key, unit, false, true, null, "");
    }

    Metric against(String contender) {
        return new Metric(key, unit, moreIsBetter, hasRatio, contender, table);
    }

    Metric withoutRatio() {
        return new Metric(key, unit, moreIsBetter, false, against, table);
    }

    Metric inTable(String heading) {
        return new Metric(key, unit, moreIsBetter, hasRatio, against, heading);
    }

    /** Returns how many times better {@code ours} is than {@code theirs}. */
    double advantage(double ours, double theirs) {
        return moreIsBetter ? ours / theirs : theirs / ours;
    }
}
