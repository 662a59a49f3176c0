package io.threadfirst.examples;

import static io.threadfirst.loadkit.incident.Incident.HEALTHY;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.loadkit.Call;
import io.threadfirst.loadkit.Calls;
import io.threadfirst.loadkit.TimeChart;
import io.threadfirst.loadkit.incident.Incidents;
import io.threadfirst.loadkit.incident.Schedule;
import io.threadfirst.loadkit.incident.Trial;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SideBySideTest {
    private static final Schedule SCHEDULE = Schedule.around(Schedule.LENGTH);

    private static Call call(String path, long dueMillis, int status, long millis) {
        return new Call(path, dueMillis * 1_000_000, status, millis * 1_000_000, 0);
    }

    private static Trial trial(Call... calls) {
        return new Trial(
                Incidents.STALLED_ROUTE,
                SCHEDULE,
                new Calls(List.of(calls)),
                IntStream.rangeClosed(0, 28)
                        .mapToObj(s -> new Trial.Sample(Duration.ofSeconds(s), s, s, 0))
                        .toList());
    }

    private final SideBySide result = new SideBySide(
            "Stalled route",
            trial(
                    call(HEALTHY, 0, 200, 12),
                    call(HEALTHY, 15_000, Call.GAVE_UP, 1_000),
                    call(HEALTHY, 15_000, Call.BROKEN, 1),
                    call(HEALTHY, 27_900, Call.GAVE_UP, 1_000)),
            trial(
                    call(HEALTHY, 0, 200, 11),
                    call(HEALTHY, 15_000, 200, 14),
                    call(HEALTHY, 15_000, 503, 2),
                    call("/reports", 15_000, 503, 2)));

    @Test
    void theTableShowsTheHealthyRouteWithTheStockPoolFirst() {
        assertThat(result.table()).isEqualToIgnoringWhitespace("""
                Stalled route                             stock  ThreadFirst
                  requests during the incident                2            2
                  served in time                              0            1
                  answered 503                                0            1
                  client gave up                              1            0
                  failed otherwise                            1            0
                  p99 of those served, in calm (ms)          12           11
                  p99 of those served, from 5 s in (ms)     n/a           14
                  normal again after (ms)               not yet            0
                """);
    }

    @Test
    void theChartHasEveryPanelAndNoMissingValueInItsLines() {
        TimeChart chart = SideBySide.chart("A title", SCHEDULE);

        result.drawOn(chart);

        assertThat(chart.toSvg())
                .contains("A title", "healthy requests served in time", "p99", "handlers running")
                .doesNotContain("NaN");
    }
}
