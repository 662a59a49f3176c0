package io.threadfirst.benchmarks;

import java.util.List;

/** The median of some figures, and their range. */
record Spread(double median, double min, double max) {

    static Spread of(List<Double> figures) {
        double[] sorted = figures.stream().mapToDouble(x -> x).sorted().toArray();
        int n = sorted.length;
        return new Spread((sorted[(n - 1) / 2] + sorted[n / 2]) / 2, sorted[0], sorted[n - 1]);
    }
}
