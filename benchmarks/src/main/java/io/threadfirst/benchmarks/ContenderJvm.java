package io.threadfirst.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A JVM that holds one contender, and is idle between runs. Each line of its input is a row to prepare for or the
 * duration of a run. It answers with a line for each figure and then an empty one. It ends when its input does, so it
 * cannot be left behind.
 */
final class ContenderJvm implements AutoCloseable {
    /**
     * The same everywhere: left alone, a JVM picks its collector by the number of cores. An untouched heap would charge
     * whoever allocates for its page faults, which a virtual machine makes costly, until long after the warm-up.
     */
    private static final List<String> FLAGS =
            List.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch", "-XX:+UseG1GC", "-XX:-UsePerfData");

    private static final String OUT = "benchmarks.out";
    private static final String PREPARE = "prepare ";
    private static final String FAILED = "failed ";

    private final String name;
    private final Path log;
    private final Process process;
    private final BufferedReader answers;
    private final PrintStream requests;

    ContenderJvm(Row row, Contender contender, List<String> extraFlags, Path out) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(FLAGS);
        command.addAll(extraFlags);
        command.addAll(row.jvmFlags());
        command.add("-D" + OUT + "=" + out);
        command.addAll(row.program().arguments(contender));
        command.add(contender.id());
        log = out.resolve("contenders.log");
        name = row.group() + "/" + contender.id();
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        answers = process.inputReader(UTF_8);
        requests = new PrintStream(process.getOutputStream(), true, UTF_8);
    }

    /** Returns the directory for results, to code that runs in such a JVM. */
    static Path resultsDirectory() {
        return Path.of(System.getProperty(OUT));
    }

    /** Has the JVM create the row's {@link Probe}, unless it has that one already. */
    void prepare(Row row) throws IOException {
        ask(PREPARE + row.id());
    }

    /** Runs the JVM's {@link Probe}. */
    Map<String, Double> run(long millis) throws IOException {
        return ask(Long.toString(millis));
    }

    private Map<String, Double> ask(String request) throws IOException {
        requests.println(request);
        Map<String, Double> figures = new HashMap<>();
        for (String line = answers.readLine(); line != null; line = answers.readLine()) {
            if (line.isEmpty()) {
                return figures;
            }
            if (line.startsWith(FAILED)) {
                throw new IOException(name + ": " + line.substring(FAILED.length()) + "; see " + log);
            }
            int tab = line.indexOf('\t');
            if (tab < 0) {
                // The JVM's own output, such as a profiler's.
                System.err.println(line);
            } else {
                figures.put(line.substring(0, tab), Double.valueOf(line.substring(tab + 1)));
            }
        }
        throw new IOException("the JVM of " + name + " ended without an answer; see " + log);
    }

    @Override
    public void close() {
        requests.close();
        answers.lines().forEach(System.err::println);
        process.onExit().join();
    }

    /** Takes a contender's id. */
    public static void main(String[] args) {
        PrintStream out = System.out;
        System.setOut(System.err);
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            serve(args[0], in, out);
        } catch (Throwable failure) {
            System.getLogger("benchmarks").log(System.Logger.Level.ERROR, args[0], failure);
            out.println(FAILED + Objects.requireNonNullElse(failure.getMessage(), failure));
            System.exit(1);
        }
        System.exit(0);
    }

    private static void serve(String contender, BufferedReader in, PrintStream out) throws Exception {
        List<Suite> suites = Suite.all();
        Probe.Factory factory = null;
        Probe probe = millis -> Map.of();
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            if (line.startsWith(PREPARE)) {
                Probe.Factory wanted =
                        Suite.row(suites, line.substring(PREPARE.length())).probe();
                if (!wanted.equals(factory)) {
                    probe.close();
                    factory = wanted;
                    probe = wanted.create(contender);
                }
            } else {
                probe.run(Long.parseLong(line)).forEach((key, value) -> out.println(key + "\t" + value));
            }
            out.println();
        }
        probe.close();
    }
}
