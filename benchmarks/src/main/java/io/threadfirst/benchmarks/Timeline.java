package io.threadfirst.benchmarks;

import io.threadfirst.loadkit.Call;
import io.threadfirst.loadkit.Calls;
import io.threadfirst.loadkit.Figures;
import io.threadfirst.loadkit.Span;
import io.threadfirst.loadkit.incident.Incident;
import io.threadfirst.loadkit.incident.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A trial second by second: what became of the requests that were due in it, and the server at its end. */
final class Timeline {
    private static final String LINE = "%2s  %-8s %-8s %7s %6s %5s %5s %6s %7s %7s %7s %7s %6s%n";
    private static final Duration SECOND = Duration.ofSeconds(1);

    private Timeline() {}

    static Path file(Path results, String row, String contender) {
        return results.resolve("timelines").resolve(row + "." + contender + ".txt");
    }

    static void save(Trial trial, Path file) throws IOException {
        StringBuilder text = new StringBuilder(LINE.formatted(
                "s",
                "phase",
                "requests",
                "offered",
                "served",
                "503",
                "late",
                "broken",
                "p99 ms",
                "running",
                "backlog",
                "threads",
                "lag ms"));
        for (Trial.Sample end : trial.samples()) {
            if (end.time().toNanosPart() == 0 && !end.time().isZero()) {
                text.append(line(trial, end, "all", trial.calls()));
                if (trial.incident().kind() == Incident.Kind.ROUTE) {
                    text.append(line(trial, end, "healthy", trial.judged()));
                }
            }
        }
        Files.createDirectories(file.resolveSibling(""));
        Files.writeString(file, text);
    }

    private static String line(Trial trial, Trial.Sample end, String label, Calls all) {
        Span second = new Span(end.time().minus(SECOND), end.time());
        Calls calls = all.dueIn(second);
        return LINE.formatted(
                second.from().toSeconds(),
                trial.schedule().phaseAt(second.from()),
                label,
                calls.count(),
                calls.served().count(),
                calls.withStatus(503).count(),
                calls.withStatus(Call.GAVE_UP).count(),
                calls.withStatus(Call.BROKEN).count(),
                Figures.format(calls.served().latencyMillis(99)),
                end.running(),
                end.backlog(),
                end.threads(),
                Figures.format(calls.lagMillis(100)));
    }
}
