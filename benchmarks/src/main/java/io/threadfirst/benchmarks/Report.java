package io.threadfirst.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A directory of results, one file to a row, so that separate runs add up to one report. */
final class Report {
    private final Path directory;

    Report(Path directory) throws IOException {
        this.directory = directory;
        Files.createDirectories(directory.resolve("rows"));
    }

    void save(Row row, Result result) throws IOException {
        result.save(file(row));
    }

    void forget(Row row) throws IOException {
        Files.deleteIfExists(file(row));
    }

    private Path file(Row row) {
        return directory.resolve("rows").resolve(row.id() + ".properties");
    }

    /** Returns what is saved for these rows. */
    List<Comparison> comparisons(List<Row> rows) throws IOException {
        List<Comparison> comparisons = new ArrayList<>();
        for (Row row : rows) {
            if (Files.exists(file(row))) {
                Result result = Result.load(file(row));
                row.metrics().forEach(metric -> comparisons.add(new Comparison(row, metric, result)));
            }
        }
        return comparisons;
    }

    /** Writes every saved row into one Markdown file, whose path it returns, and draws the charts. */
    Path write(List<Suite> suites) throws IOException {
        StringBuilder text = new StringBuilder();
        List<Comparison> all = new ArrayList<>();
        for (Suite suite : suites) {
            List<Comparison> lines = comparisons(suite.rows());
            if (!lines.isEmpty()) {
                String conditions = distinct(lines, Result::conditions, " Other rows: ") + " On "
                        + distinct(lines, Result::versions, "; ") + ".";
                text.append("### " + suite.title() + "\n\n" + conditions + "\n\n" + Table.of(lines) + "\n");
                Files.writeString(directory.resolve(suite.id() + ".svg"), Charts.of(suite.title(), lines));
                all.addAll(lines);
            }
        }
        Optional<String> headline = Headline.of(all);
        if (headline.isPresent()) {
            Files.writeString(directory.resolve("headline.svg"), headline.get());
        }
        return Files.writeString(directory.resolve("results.md"), text);
    }

    private static String distinct(List<Comparison> lines, Function<Result, String> part, String separator) {
        return lines.stream().map(Comparison::result).map(part).distinct().collect(Collectors.joining(separator));
    }
}
