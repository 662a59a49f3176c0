package io.threadfirst.benchmarks;

import static io.threadfirst.benchmarks.Metric.less;
import static io.threadfirst.benchmarks.Metric.more;

import io.threadfirst.loadkit.incident.Capacity;
import io.threadfirst.loadkit.incident.Incident;
import io.threadfirst.loadkit.incident.Schedule;
import io.threadfirst.loadkit.incident.Score;
import io.threadfirst.loadkit.incident.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** The figures that each kind of incident reports. */
final class IncidentFigures {
    /** All that is known of one run. */
    record Run(Trial trial, Capacity capacity, double machineCpu) {
        Score score() {
            return trial.score();
        }

        Schedule schedule() {
            return trial.schedule();
        }

        double calmP99() {
            return score().p99(schedule().calm());
        }

        double incidentP99() {
            return score().p99(schedule().incident());
        }

        double settledP99() {
            return score().p99(schedule().settled());
        }

        double bound() {
            return score().p99Bound(capacity);
        }
    }

    private record Figure(String table, Metric metric, ToDoubleFunction<Run> value) {}

    static final String SERVED = "Served";
    private static final String LATENCY = "Latency";
    private static final String REFUSALS = "Refusals and recovery";
    private static final String CONDITIONS = "Conditions";

    private static final Figure CALM = new Figure(LATENCY, less("calm p99", "ms"), Run::calmP99);
    private static final Figure P99 = new Figure(LATENCY, less("p99", "ms"), Run::incidentP99);

    private static final List<Figure> OVERLOAD = List.of(
            new Figure(
                    SERVED,
                    more("served in time", "% of the best possible"),
                    run -> run.score().ofBestPossible(run.capacity())),
            CALM,
            new Figure(LATENCY, less("p99 from 5 s", "ms"), Run::settledP99),
            new Figure(LATENCY, less("its bound", "ms"), Run::bound),
            new Figure(LATENCY, less("p99", "% of the bound"), run -> 100 * run.settledP99() / run.bound()),
            new Figure(
                    REFUSALS, more("answered from 5 s", "%"), run -> run.score().answered()),
            new Figure(REFUSALS, less("normal again", "ms"), run -> run.score().recoveryMillis()),
            new Figure(
                    CONDITIONS,
                    more("capacity", "requests/s"),
                    run -> run.capacity().perSecond()));

    private static final List<Figure> ROUTE = List.of(
            new Figure(
                    SERVED,
                    more("healthy route served", "%"),
                    run -> run.score().served()),
            CALM,
            P99,
            new Figure(LATENCY, less("rise", "ms"), run -> run.incidentP99() - run.calmP99()));

    private static final List<Figure> FITS = List.of(
            new Figure(SERVED, more("served in time", "%"), run -> run.score().served()),
            CALM,
            P99,
            new Figure(
                    REFUSALS,
                    less("answered 503", "requests"),
                    run -> run.trial().calls().withStatus(503).count()));

    private static final List<Figure> DISTURBANCE = List.of(
            new Figure(
                    CONDITIONS,
                    less("load generator's lag", "p99 in ms"),
                    run -> run.trial().calls().lagMillis(99)),
            new Figure(CONDITIONS, less("machine's CPU", "% busy"), run -> 100 * run.machineCpu()));

    private IncidentFigures() {}

    static Metric[] metrics(Incident.Kind kind) {
        return figures(kind).stream()
                .map(figure -> figure.metric().withoutRatio().inTable(figure.table()))
                .toArray(Metric[]::new);
    }

    static Map<String, Double> of(Run run) {
        return figures(run.trial().incident().kind()).stream()
                .collect(Collectors.toMap(
                        figure -> figure.metric().key(),
                        figure -> figure.value().applyAsDouble(run)));
    }

    private static List<Figure> figures(Incident.Kind kind) {
        List<Figure> figures = new ArrayList<>(
                switch (kind) {
                    case OVERLOAD -> OVERLOAD;
                    case ROUTE -> ROUTE;
                    case FITS -> FITS;
                });
        figures.addAll(DISTURBANCE);
        return figures;
    }
}
