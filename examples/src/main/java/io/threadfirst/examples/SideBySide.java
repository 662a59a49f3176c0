package io.threadfirst.examples;

import io.threadfirst.loadkit.Call;
import io.threadfirst.loadkit.Calls;
import io.threadfirst.loadkit.Figures;
import io.threadfirst.loadkit.Span;
import io.threadfirst.loadkit.TimeChart;
import io.threadfirst.loadkit.TimeChart.Line;
import io.threadfirst.loadkit.Tone;
import io.threadfirst.loadkit.incident.Incident;
import io.threadfirst.loadkit.incident.Schedule;
import io.threadfirst.loadkit.incident.Trial;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;

/** Two trials of one incident, as a table and in a chart. A request belongs to the moment at which it was due. */
record SideBySide(String name, Trial stock, Trial ours) {
    static final String STOCK = "stock";
    static final String OURS = "ThreadFirst";

    private static final String ROW = "%-40s %10s %13s%n";
    /** Over less, a rate would show only the luck of the arrivals. */
    private static final Duration WINDOW = Duration.ofSeconds(1);

    String table() {
        StringBuilder table = new StringBuilder(ROW.formatted(name, STOCK, OURS));
        table.append(
                count("requests during the incident", trial -> during(trial).count()));
        table.append(count("served in time", trial -> during(trial).served().count()));
        table.append(
                count("answered 503", trial -> during(trial).withStatus(503).count()));
        table.append(count(
                "client gave up",
                trial -> during(trial).withStatus(Call.GAVE_UP).count()));
        if (failed(stock) + failed(ours) > 0) {
            table.append(count("failed otherwise", SideBySide::failed));
        }
        table.append(p99("p99 of those served, in calm (ms)", Schedule::calm));
        table.append(p99("p99 of those served, from 5 s in (ms)", Schedule::settled));
        table.append(row("normal again after (ms)", trial -> {
            double millis = trial.score().recoveryMillis();
            return Double.isFinite(millis) ? Figures.format(millis) : "not yet";
        }));
        return table.toString();
    }

    private static Calls during(Trial trial) {
        return trial.judged().dueIn(trial.schedule().incident());
    }

    private static int failed(Trial trial) {
        return during(trial)
                .where(call -> !List.of(200, 503, Call.GAVE_UP).contains(call.status()))
                .count();
    }

    private String p99(String label, Function<Schedule, Span> span) {
        return row(label, trial -> Figures.format(trial.score().p99(span.apply(trial.schedule()))));
    }

    private String count(String label, ToIntFunction<Trial> count) {
        return row(label, trial -> String.format(Locale.ROOT, "%,d", count.applyAsInt(trial)));
    }

    private String row(String label, Function<Trial, String> figure) {
        return ROW.formatted("  " + label, figure.apply(stock), figure.apply(ours));
    }

    /** Starts a chart for incidents that share a schedule. */
    static TimeChart chart(String title, Schedule schedule) {
        return new TimeChart(title, (double) Trial.STEP.toMillis() / 1e3)
                .mark(0, "calm")
                .mark((double) schedule.incident().from().toSeconds(), "incident")
                .mark((double) schedule.after().from().toSeconds(), "calm");
    }

    void drawOn(TimeChart chart) {
        String subject =
                name + ": " + (ours.incident().kind() == Incident.Kind.ROUTE ? "healthy requests" : "requests");
        ToDoubleFunction<Calls> served = calls -> calls.served().count();
        chart.panel(
                subject + " served in time, per second",
                new Line("offered", Tone.REFERENCE, overWindows(ours, Calls::count)),
                new Line(STOCK, Tone.PEER, overWindows(stock, served)),
                new Line(OURS, Tone.OURS, overWindows(ours, served)));
        panel(
                chart,
                name + ": their p99 in ms (a gap: none served)",
                trial -> overWindows(trial, calls -> calls.served().latencyMillis(99)));
        panel(chart, name + ": handlers running", trial -> sampled(trial, Trial.Sample::running));
    }

    private void panel(TimeChart chart, String title, Function<Trial, List<Double>> values) {
        chart.panel(
                title, new Line(STOCK, Tone.PEER, values.apply(stock)), new Line(OURS, Tone.OURS, values.apply(ours)));
    }

    private static List<Double> overWindows(Trial trial, ToDoubleFunction<Calls> figure) {
        Calls calls = trial.judged();
        return sampled(
                trial,
                sample -> sample.time().compareTo(WINDOW) < 0
                        ? Double.NaN
                        : figure.applyAsDouble(
                                calls.dueIn(new Span(sample.time().minus(WINDOW), sample.time()))));
    }

    private static List<Double> sampled(Trial trial, ToDoubleFunction<Trial.Sample> figure) {
        return trial.samples().stream().map(figure::applyAsDouble).toList();
    }
}
