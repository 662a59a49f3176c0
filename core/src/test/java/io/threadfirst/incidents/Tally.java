package io.threadfirst.incidents;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.LongStream;

/** The outcomes of many incidents of one kind. */
record Tally(Incident kind, List<Outcome> outcomes) {
    static Tally of(Incident kind, long firstSeed, int count) {
        return new Tally(
                kind,
                LongStream.range(firstSeed, firstSeed + count)
                        .parallel()
                        .mapToObj(kind::play)
                        .toList());
    }

    SortedSet<Target> targets() {
        return new TreeSet<>(outcomes.get(0).figures().keySet());
    }

    List<Outcome> misses() {
        return outcomes.stream().filter(outcome -> !outcome.meetsAll()).toList();
    }

    double worst(Target target) {
        return bestFirst(target).get(outcomes.size() - 1);
    }

    private List<Double> bestFirst(Target target) {
        return outcomes.stream()
                .map(outcome -> outcome.figures().get(target))
                .sorted(Comparator.comparingDouble(target::badness))
                .toList();
    }

    /** Returns how many met every target, and for each target the median, the worst and the number of misses. */
    String row() {
        return kind + ": " + (outcomes.size() - misses().size()) + " of " + outcomes.size()
                + targets().stream().map(this::cell).collect(joining());
    }

    private String cell(Target target) {
        List<Double> figures = bestFirst(target);
        long missed = figures.stream().filter(figure -> !target.isMetBy(figure)).count();
        return String.format(
                Locale.ROOT,
                " | %s median %.3f, worst %.3f, missed %d",
                target,
                figures.get(figures.size() / 2),
                worst(target),
                missed);
    }
}
