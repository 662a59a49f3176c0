package io.threadfirst.benchmarks;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** What one row measured: for each contender and metric, a figure from each round. */
final class Result {
    private static final String CONDITIONS = "conditions";
    private static final String VERSIONS = "versions";

    private final Properties figures = new Properties();

    Result(String conditions, String versions) {
        figures.setProperty(VERSIONS, versions);
        figures.setProperty(CONDITIONS, conditions);
    }

    static Result load(Path file) throws IOException {
        Result result = new Result("", "");
        try (Reader reader = Files.newBufferedReader(file)) {
            result.figures.load(reader);
        }
        return result;
    }

    void save(Path file) throws IOException {
        try (Writer writer = Files.newBufferedWriter(file)) {
            figures.store(writer, null);
        }
    }

    void addRound(String contender, Map<String, Double> round) {
        round.forEach((metric, value) ->
                figures.merge(contender + "/" + metric, value.toString(), (earlier, next) -> earlier + "," + next));
    }

    /** Returns a figure for each round, or none if the contender did not run. */
    List<Double> rounds(String contender, String metric) {
        String all = figures.getProperty(contender + "/" + metric);
        return all == null
                ? List.of()
                : Arrays.stream(all.split(",")).map(Double::valueOf).toList();
    }

    /** Names the servers that the contenders had. */
    String versions() {
        return figures.getProperty(VERSIONS, "");
    }

    /** Describes the machine, the JVM and the pace. */
    String conditions() {
        return figures.getProperty(CONDITIONS, "");
    }
}
