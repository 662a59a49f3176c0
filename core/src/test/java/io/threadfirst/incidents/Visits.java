package io.threadfirst.incidents;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Some visits, and the figures that the targets speak of. */
record Visits(List<Visit> list) {
    Visits where(Predicate<Visit> test) {
        return new Visits(list.stream().filter(test).toList());
    }

    Visits between(double from, double to) {
        return where(visit -> visit.arrived >= from && visit.arrived < to);
    }

    Visits served() {
        return where(visit -> visit.served);
    }

    int count(Predicate<Visit> test) {
        return (int) list.stream().filter(test).count();
    }

    double share(Predicate<Visit> test) {
        return list.isEmpty() ? 1 : (double) count(test) / list.size();
    }

    double mean(ToDoubleFunction<Visit> figure) {
        return list.stream().mapToDouble(figure).average().orElse(0);
    }

    double p99(ToDoubleFunction<Visit> figure) {
        double[] sorted = list.stream().mapToDouble(figure).sorted().toArray();
        return sorted.length == 0 ? 0 : sorted[(int) Math.ceil(0.99 * sorted.length) - 1];
    }
}
