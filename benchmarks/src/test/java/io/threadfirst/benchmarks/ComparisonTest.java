package io.threadfirst.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    private static final Metric MORE = Metric.more("x", "unit");
    private static final Metric LESS = Metric.less("x", "unit");
    private static final Row ROW = Row.of(
            "row",
            "title",
            List.of(
                    Contender.OURS,
                    new Contender("ours-too", Contender.Role.OURS),
                    Contender.peer("steady"),
                    Contender.peer("erratic"),
                    Contender.reference("reference")),
            contender -> millis -> Map.of());

    private final Result result = new Result("", "");

    private void ran(String contender, double... rounds) {
        for (double figure : rounds) {
            result.addRound(contender, Map.of("x", figure));
        }
    }

    private Comparison on(Metric metric) {
        return new Comparison(ROW, metric, result);
    }

    @Test
    void theMedianOfAnEvenNumberLiesBetweenTheMiddleTwo() {
        assertThat(Spread.of(List.of(9.0, 1.0, 2.0, 4.0))).isEqualTo(new Spread(3, 1, 9));
        assertThat(Spread.of(List.of(9.0, 1.0, 2.0))).isEqualTo(new Spread(2, 1, 9));
    }

    @Test
    void theRivalIsThePeerWithTheBestMedianAndNeverAReference() {
        ran("steady", 5, 5, 5);
        ran("erratic", 1, 90, 1);
        ran("reference", 100, 100, 100);

        assertThat(on(MORE).rival()).contains("steady");
        assertThat(on(LESS).rival()).contains("erratic");
        assertThat(on(MORE.against("reference")).rival()).contains("reference");
    }

    @Test
    void ratiosPairTheRoundsAndAreAboveOneWhenOursIsBetter() {
        ran("ours", 2, 40, 8);
        ran("steady", 1, 10, 16);

        assertThat(on(MORE).ratio()).contains(new Spread(2, 0.5, 4));
        assertThat(on(LESS).ratio()).contains(new Spread(0.5, 0.25, 2));
    }

    @Test
    void theRatioIsThatOfTheWorstOfOurs() {
        ran("ours", 4);
        ran("ours-too", 2);
        ran("steady", 1);

        assertThat(on(MORE).ratio()).contains(new Spread(2, 2, 2));
        assertThat(on(LESS).ratio()).contains(new Spread(0.25, 0.25, 0.25));
    }

    @Test
    void withoutAPeerThereIsNoRatio() {
        ran("ours", 1);

        assertThat(on(MORE).ratio()).isEmpty();
    }
}
