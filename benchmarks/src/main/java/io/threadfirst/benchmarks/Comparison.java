package io.threadfirst.benchmarks;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sets ours against the others on one metric of one row. */
record Comparison(Row row, Metric metric, Result result) {

    Optional<Spread> figure(String contender) {
        List<Double> rounds = result.rounds(contender, metric.key());
        return rounds.isEmpty() ? Optional.empty() : Optional.of(Spread.of(rounds));
    }

    /** Returns the worst of our contenders. */
    Optional<String> ours() {
        return thatRan(c -> c.role() == Contender.Role.OURS).min(worstFirst());
    }

    /** The best peer is chosen by its median: the best of each round would be credited with everyone's luck. */
    Optional<String> rival() {
        return thatRan(c ->
                        metric.against() == null ? c.role() == Contender.Role.PEER : c.id().equals(metric.against()))
                .max(worstFirst());
    }

    private Stream<String> thatRan(Predicate<Contender> test) {
        return row.contenders().stream()
                .filter(test)
                .map(Contender::id)
                .filter(id -> figure(id).isPresent());
    }

    private Comparator<String> worstFirst() {
        Comparator<String> byMedian =
                Comparator.comparingDouble(id -> figure(id).orElseThrow().median());
        return metric.moreIsBetter() ? byMedian : byMedian.reversed();
    }

    /** Returns our advantage over the rival, taken round by round so that the machine's drift cancels. */
    Optional<Spread> ratio() {
        if (ours().isEmpty() || rival().isEmpty()) {
            return Optional.empty();
        }
        List<Double> ours = result.rounds(ours().orElseThrow(), metric.key());
        List<Double> theirs = result.rounds(rival().orElseThrow(), metric.key());
        return Optional.of(Spread.of(IntStream.range(0, ours.size())
                .mapToObj(i -> metric.advantage(ours.get(i), theirs.get(i)))
                .toList()));
    }
}
