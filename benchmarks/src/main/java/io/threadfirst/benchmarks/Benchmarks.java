package io.threadfirst.benchmarks;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command that runs the benchmarks and writes their report. */
@Command(name = "benchmarks/run", sortOptions = false, description = "Measures ThreadFirst beside its peers.")
public final class Benchmarks implements Callable<Integer> {
    @Parameters(
            paramLabel = "SUITE",
            description = "executor, server, boot, incidents, proxy or calls. The default is all.")
    List<String> suites = new ArrayList<>();

    @Option(names = "--quick", description = "Fewer rows and shorter rounds.")
    boolean quick;

    @Option(names = "--rows", split = ",", paramLabel = "ROW", description = "Only these rows; * matches anything.")
    List<String> rows = new ArrayList<>();

    @Option(names = "--contenders", split = ",", paramLabel = "ID", description = "Only these contenders.")
    List<String> contenders = new ArrayList<>();

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds for each row.")
    @Nullable
    Integer rounds;

    @Option(names = "--round-ms", paramLabel = "N", description = "The length of a round, or of an incident.")
    @Nullable
    Long roundMillis;

    @Option(names = "--warm-up-ms", paramLabel = "N", description = "The length of a warm-up. Some rows take several.")
    @Nullable
    Long warmUpMillis;

    @Option(names = "--newer-servers", description = "Measures the newer line of each server, into DIR/newer-servers.")
    boolean newerServers;

    @Option(
            names = "--at-once",
            paramLabel = "N",
            description = "How many contenders an incident is played against at once.")
    @Nullable
    Integer atOnce;

    @Option(names = "--seed", paramLabel = "N", description = "Draws other arrivals for the incidents.")
    @Nullable
    Long seed;

    @Option(names = "--timeline", description = "Also prints each incident second by second.")
    boolean timeline;

    @Option(names = "--cpus", paramLabel = "N", description = "Sets -XX:ActiveProcessorCount for the contenders.")
    @Nullable
    Integer cpus;

    @Option(names = "--jvm-flag", paramLabel = "FLAG", description = "Passes a flag to the contenders' JVMs.")
    List<String> jvmFlags = new ArrayList<>();

    @Option(names = "--out", paramLabel = "DIR", description = "Where results go. The default is ${DEFAULT-VALUE}.")
    Path out = Path.of("benchmarks", "results");

    @Option(names = "--list", description = "Lists the rows and their contenders.")
    boolean list;

    @Option(names = "--report", description = "Only writes the report, from the saved results.")
    boolean reportOnly;

    @Option(names = "--help", usageHelp = true, description = "Shows this help.")
    boolean help;

    private Benchmarks() {}

    /** Runs the command. */
    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Benchmarks()).setExecutionExceptionHandler((failure, command, parsed) -> {
            command.getErr().println(failure instanceof IllegalArgumentException ? failure.getMessage() : failure);
            return 1;
        });
    }

    @Override
    public Integer call() throws Exception {
        List<Suite> all = Suite.all();
        validate(all);
        if (list) {
            all.forEach(suite -> chosen(suite)
                    .forEach(row -> System.out.printf(
                            "%-9s %-28s %s%n",
                            suite.id(),
                            row.id(),
                            chosen(row).stream().map(Contender::id).toList())));
            return 0;
        }
        if (newerServers) {
            out = out.resolve("newer-servers");
        }
        Report report = new Report(out);
        boolean complete = reportOnly || run(all, report);
        System.err.println("Every saved result is in " + report.write(all));
        return complete ? 0 : 1;
    }

    private boolean run(List<Suite> all, Report report) throws Exception {
        if (cpus != null) {
            jvmFlags.add("-XX:ActiveProcessorCount=" + cpus);
        }
        if (seed != null) {
            jvmFlags.add("-D" + IncidentProbe.SEED + "=" + seed);
        }
        int total = all.stream().mapToInt(suite -> chosen(suite).size()).sum();
        int done = 0;
        boolean complete = true;
        long start = System.nanoTime();
        for (Suite suite : all) {
            List<Row> chosen = chosen(suite);
            try (Runner runner = new Runner(pace(suite), atOnce, jvmFlags, out)) {
                for (Row row : chosen) {
                    System.err.printf("[%d/%d] %-28s ", ++done, total, row.id());
                    try {
                        report.save(row, runner.measure(row, chosen(row)));
                        if (timeline) {
                            printTimelines(row);
                        }
                    } catch (IOException failure) {
                        System.err.print(" failed: " + failure.getMessage());
                        report.forget(row);
                        runner.endJvms();
                        complete = false;
                    }
                    System.err.printf(" %.0f s%n", (System.nanoTime() - start) / 1e9);
                }
            }
            if (!chosen.isEmpty()) {
                System.out.println("\n" + Table.of(report.comparisons(chosen)));
            }
        }
        return complete;
    }

    private void printTimelines(Row row) throws IOException {
        for (Contender contender : chosen(row)) {
            Path file = Timeline.file(out, row.id(), contender.id());
            if (Files.exists(file)) {
                System.out.printf("%n%s, %s%n%s", row.id(), contender.id(), Files.readString(file));
            }
        }
    }

    private Suite.Pace pace(Suite suite) {
        Suite.Pace pace = quick ? suite.quick() : suite.full();
        return new Suite.Pace(
                warmUp(pace.coldMillis()),
                warmUp(pace.warmMillis()),
                Objects.requireNonNullElse(rounds, pace.rounds()),
                Objects.requireNonNullElse(roundMillis, pace.roundMillis()));
    }

    /** An incident has no warm-up to lengthen: it would be played again. */
    private long warmUp(long usual) {
        return usual == 0 || warmUpMillis == null ? usual : warmUpMillis;
    }

    private List<Row> chosen(Suite suite) {
        return suite.rows().stream()
                .filter(row -> suites.isEmpty() || suites.contains(suite.id()))
                .filter(row -> rows.isEmpty()
                        ? row.quick() || !quick
                        : rows.stream().anyMatch(glob -> matches(glob, row.id())))
                .filter(row -> !chosen(row).isEmpty())
                .toList();
    }

    private List<Contender> chosen(Row row) {
        return row.contenders().stream()
                .filter(contender -> contenders.isEmpty() || contenders.contains(contender.id()))
                .toList();
    }

    private static boolean matches(String glob, String id) {
        return FileSystems.getDefault().getPathMatcher("glob:" + glob).matches(Path.of(id));
    }

    private void validate(List<Suite> all) {
        requirePositive("--rounds", rounds);
        requirePositive("--round-ms", roundMillis);
        requirePositive("--warm-up-ms", warmUpMillis);
        requirePositive("--at-once", atOnce);
        requirePositive("--cpus", cpus);
        for (String id : suites) {
            require(all.stream().anyMatch(suite -> suite.id().equals(id)), "no suite is named " + id);
        }
        for (String glob : rows) {
            require(chosenRows(all).anyMatch(row -> matches(glob, row.id())), "--rows " + glob + " selects nothing");
        }
        for (String id : contenders) {
            require(
                    chosenRows(all).flatMap(row -> row.contenders().stream()).anyMatch(c -> c.id().equals(id)),
                    "--contenders " + id + " is in none of the selected rows");
        }
    }

    private Stream<Row> chosenRows(List<Suite> all) {
        return all.stream().flatMap(suite -> chosen(suite).stream());
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise + "; see --list");
        }
    }

    private static void requirePositive(String option, @Nullable Number value) {
        if (value != null && value.longValue() < 1) {
            throw new IllegalArgumentException(option + " (" + value + ") must be at least 1");
        }
    }
}
