package io.threadfirst.benchmarks;

import io.threadfirst.loadkit.ShareChart;
import io.threadfirst.loadkit.ShareChart.Column;
import io.threadfirst.loadkit.Tone;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The chart that sums the project up: the incidents, beside the peers. It is read without the manual. */
final class Headline {
    private record Line(String row, String label) {}

    private record Section(String heading, String unit, List<Line> lines) {}

    private static final List<Section> SECTIONS = List.of(
            new Section(
                    "Overload",
                    "% of what could have been served",
                    List.of(
                            new Line("db-slower", "The database becomes six times slower"),
                            new Line("db-3x", "Three times what the database can do"),
                            new Line("threads-2x", "Twice what the threads can do"),
                            new Line("cpu", "Twice what the CPU can do"))),
            new Section(
                    "One route in trouble",
                    "% of a healthy route's requests",
                    List.of(
                            new Line("route-stalls", "Another route stalls"),
                            new Line("route-flooded", "Another route is flooded"))),
            new Section(
                    "Load that fits",
                    "% of all requests",
                    List.of(
                            new Line("fits-spikes", "Short spikes of traffic"),
                            new Line("fits-tail", "A few requests are much slower"))));

    private static final List<Column> COLUMNS = List.of(
            new Column("ThreadFirst", Tone.OURS),
            new Column("Stock pool", Tone.PEER),
            new Column("Netflix Gradient2", Tone.PEER),
            new Column("Netflix Vegas", Tone.PEER));

    private Headline() {}

    /** Draws those of its rows that have been measured, if any. */
    static Optional<String> of(List<Comparison> all) {
        ShareChart chart = new ShareChart(
                "Requests served in time during an incident",
                "All with 200 threads and no tuning. Of Jetty, Undertow and Netty, ThreadFirst shows its worst and the stock pool its best.",
                COLUMNS);
        boolean any = false;
        for (Section section : SECTIONS) {
            if (section.lines().stream().anyMatch(line -> served(all, line).isPresent())) {
                any = true;
                chart.section(section.heading(), section.unit());
                for (Line line : section.lines()) {
                    served(all, line).ifPresent(served -> chart.line(line.label(), shares(served)));
                }
            }
        }
        return any ? Optional.of(chart.toSvg()) : Optional.empty();
    }

    private static Optional<Comparison> served(List<Comparison> all, Line line) {
        return all.stream()
                .filter(each -> each.row().id().equals(line.row())
                        && each.metric().table().equals(IncidentFigures.SERVED))
                .findFirst();
    }

    private static List<Double> shares(Comparison served) {
        return Stream.of(
                        medians(served, "jetty", "undertow", "netty").min(),
                        medians(served, "jetty-stock", "undertow-stock", "netty-stock")
                                .max(),
                        medians(served, "gradient2").max(),
                        medians(served, "vegas").max())
                .map(share -> share.orElse(Double.NaN))
                .toList();
    }

    private static DoubleStream medians(Comparison served, String... contenders) {
        return Stream.of(contenders).flatMap(id -> served.figure(id).stream()).mapToDouble(Spread::median);
    }
}
