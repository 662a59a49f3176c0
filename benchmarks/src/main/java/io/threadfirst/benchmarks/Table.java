package io.threadfirst.benchmarks;

import static io.threadfirst.loadkit.Figures.format;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes comparisons as Markdown tables. */
final class Table {
    private Table() {}

    static String of(List<Comparison> lines) {
        return lines.stream()
                .collect(groupingBy(line -> line.metric().table(), LinkedHashMap::new, toList()))
                .entrySet()
                .stream()
                .map(table ->
                        (table.getKey().isEmpty() ? "" : "#### " + table.getKey() + "\n\n") + one(table.getValue()))
                .collect(joining("\n"));
    }

    private static String one(List<Comparison> lines) {
        List<String> contenders = lines.stream()
                .flatMap(line -> line.row().contenders().stream()
                        .map(Contender::id)
                        .filter(id -> line.figure(id).isPresent()))
                .distinct()
                .toList();
        List<String> header = new ArrayList<>(List.of("work", "figure"));
        header.addAll(contenders);
        header.add("ratio (range)");
        List<List<String>> body = new ArrayList<>();
        String previous = "";
        for (Comparison comparison : lines) {
            Row row = comparison.row();
            Metric metric = comparison.metric();
            List<String> cells = new ArrayList<>();
            cells.add(row.id().equals(previous) ? "" : row.title());
            // A line with a rival of its own adds only a ratio to the line above.
            boolean repeats = metric.against() != null;
            if (repeats && comparison.rival().isEmpty()) {
                continue;
            }
            cells.add(repeats ? "" : metric.key() + ", " + metric.unit());
            for (String contender : contenders) {
                cells.add(comparison
                        .figure(contender)
                        .filter(figure -> !repeats)
                        .map(figure -> format(figure.median()))
                        .orElse(""));
            }
            cells.add(ratio(comparison));
            body.add(cells);
            previous = row.id();
        }
        return markdown(header, body);
    }

    /** Leaves out the columns that are empty. */
    private static String markdown(List<String> header, List<List<String>> body) {
        List<Integer> used = IntStream.range(0, header.size())
                .filter(column ->
                        body.stream().anyMatch(cells -> !cells.get(column).isEmpty()))
                .boxed()
                .toList();
        return Stream.concat(Stream.of(header, Collections.nCopies(header.size(), "---")), body.stream())
                .map(cells -> used.stream().map(cells::get).collect(joining(" | ", "| ", " |\n")))
                .collect(joining());
    }

    private static String ratio(Comparison comparison) {
        if (!comparison.metric().hasRatio()) {
            return "";
        }
        return comparison
                .ratio()
                .map(ratio -> "**" + format(ratio.median()) + "×** "
                        + comparison.rival().orElseThrow() + " (" + format(ratio.min()) + "–" + format(ratio.max())
                        + ")")
                .orElse("");
    }
}
