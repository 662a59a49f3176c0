package io.threadfirst.internal.learn;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Some routes, seen as one. */
record Group(List<Load> loads) {
    static final Group NONE = new Group(List.of());

    static Group of(List<Load> loads, Predicate<Load> member) {
        List<Load> members = new ArrayList<>();
        for (Load load : loads) {
            if (member.test(load)) {
                members.add(load);
            }
        }
        return new Group(members);
    }

    boolean isEmpty() {
        return loads.isEmpty();
    }

    Span between(double from, double to) {
        Span sum = Span.EMPTY;
        for (Load load : loads) {
            sum = sum.beside(load.between(from, to));
        }
        return sum;
    }

    Span usual() {
        return loads.stream().map(Load::usual).reduce(Span.EMPTY, Span::beside);
    }

    double sum(ToDoubleFunction<Load> figure) {
        double sum = 0;
        for (Load load : loads) {
            sum += figure.applyAsDouble(load);
        }
        return sum;
    }

    int running() {
        return (int) sum(Load::running);
    }

    /** Returns the mean of a figure over the requests that started lately. */
    double mean(ToDoubleFunction<Load> figure) {
        ToDoubleFunction<Load> weight = load -> load.last(2 * load.scale()).starts() + 0.001;
        return isEmpty() ? 0 : sum(load -> weight.applyAsDouble(load) * figure.applyAsDouble(load)) / sum(weight);
    }

    boolean knowsUsual() {
        Span usual = usual();
        return usual.seconds() > 2 && usual.finishes() > 20;
    }

    double usualRunTime() {
        return mean(Load::usualRunTime);
    }
}
