package io.threadfirst.examples;

import io.threadfirst.loadkit.Flavour;
import io.threadfirst.loadkit.Pooling;
import io.threadfirst.loadkit.TestServer;
import io.threadfirst.loadkit.TimeChart;
import io.threadfirst.loadkit.Together;
import io.threadfirst.loadkit.incident.Backend;
import io.threadfirst.loadkit.incident.Incident;
import io.threadfirst.loadkit.incident.Incidents;
import io.threadfirst.loadkit.incident.Schedule;
import io.threadfirst.loadkit.incident.Trial;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Plays two incidents against a server on its stock pool and on ours, and shows the two side by side. */
@Command(description = "Play a slow database and a stalled route against the stock pool and ThreadFirst.")
final class CompareCommand extends Subcommand {
    private static final Schedule SCHEDULE = Schedule.around(Schedule.LENGTH);
    private static final long SEED = 1;

    @Parameters(arity = "0..1", paramLabel = "SERVER", description = "${COMPLETION-CANDIDATES}. Default: jetty.")
    ServerKind kind = ServerKind.JETTY;

    @Option(names = "--chart", paramLabel = "FILE", description = "Default: compare-SERVER.svg.")
    @Nullable
    Path chart;

    @Override
    public Integer call() throws Exception {
        Path file = (chart == null ? Path.of("compare-" + kind + ".svg") : chart).toAbsolutePath();
        // Found out now, rather than after the run.
        if (Files.isDirectory(file) || !Files.isWritable(Files.exists(file) ? file : file.resolveSibling(""))) {
            throw new CommandFailure("cannot write the chart to " + file + " (choose another file with --chart)");
        }
        // The table says how much was shed.
        Logs.showOnlyErrors();
        out().printf("%s on its stock pool (%s) and on ThreadFirst: about 70 s.%n", kind.title(), stockPool());
        out().printf("Both have up to %d threads. Nothing is configured on ThreadFirst.%n", TestServer.THREADS);
        Trial.warmUp(server(Pooling.STOCK));
        Trial.warmUp(server(Pooling.OURS));
        TimeChart drawing = SideBySide.chart(kind.title() + ": " + stockPool() + " and ThreadFirst", SCHEDULE);
        play(Incidents.SLOW_DATABASE, "Slow database", "10 connections; a query takes 180 ms instead of 30")
                .drawOn(drawing);
        play(Incidents.STALLED_ROUTE, "Stalled route", "/reports stops answering; the figures are for /products")
                .drawOn(drawing);
        out().println(caveat());
        Files.writeString(file, drawing.toSvg());
        out().println("Chart: " + file);
        return ExitCode.OK;
    }

    private TestServer.Factory server(Pooling pooling) {
        return work -> TestServer.start(Flavour.valueOf(kind.name()), pooling, work);
    }

    private SideBySide play(Incident incident, String name, String story) throws Exception {
        out().printf(
                        "%n%s: %s. Clients leave after %d s.%n",
                        name, story, incident.patience().toSeconds());
        List<Trial> trials = Together.run(List.of(
                () -> trial(incident, Pooling.STOCK, SideBySide.STOCK),
                () -> trial(incident, Pooling.OURS, SideBySide.OURS)));
        SideBySide result = new SideBySide(name, trials.get(0), trials.get(1));
        out().printf("%n%s%n", result.table());
        return result;
    }

    private Trial trial(Incident incident, Pooling pooling, String pool) throws Exception {
        try (Backend backend = incident.backend().call()) {
            return Trial.run(incident, SCHEDULE, SEED, backend, server(pooling), sample -> progress(pool, sample));
        }
    }

    private void progress(String pool, Trial.Sample sample) {
        if (sample.time().toMillis() % 4_000 == 0 && !sample.time().isZero()) {
            out().printf(
                            "%-11s %2d of %d s  %-8s  running %3d  backlog %5d%n",
                            pool,
                            sample.time().toSeconds(),
                            SCHEDULE.after().to().toSeconds(),
                            SCHEDULE.phaseAt(sample.time()),
                            sample.running(),
                            sample.backlog());
        }
    }

    private String stockPool() {
        return switch (kind) {
            case JETTY -> "QueuedThreadPool";
            case UNDERTOW -> "XNIO worker";
            case NETTY -> "DefaultEventExecutorGroup";
        };
    }

    /** What a reader needs, to be fair to the stock pool. */
    private String caveat() {
        return switch (kind) {
            case JETTY -> """
                Jetty's backlog includes Jetty's own tasks.
                A QoSHandler would protect it too, given the right limit for each incident.""";
            case UNDERTOW -> """
                Undertow's worker has no queue deadline.
                A RequestLimitingHandler would bound its queue, and could limit a route.""";
            case NETTY -> """
                Netty's group has no queue deadline, and ties each connection to one thread.
                Its backlog counts channel events, of which a request causes several.""";
        };
    }
}
