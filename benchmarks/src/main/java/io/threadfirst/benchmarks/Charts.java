package io.threadfirst.benchmarks;

import io.threadfirst.loadkit.BarChart;
import io.threadfirst.loadkit.Tone;
import java.util.List;
import java.util.Map;

/** Draws comparisons as bars. */
final class Charts {
    private static final String KEY = "Medians; a whisker spans the rounds.";
    private static final int COLUMNS = 3;

    /** A chart is read without the page that explains the contenders' ids. */
    private static final Map<String, String> LABELS = Map.of(
            "ours",
            "ThreadFirst",
            "none",
            "No pool at all",
            "jdk",
            "JDK",
            "jboss",
            "JBoss",
            "forkjoin",
            "ForkJoinPool",
            "virtual",
            "Virtual threads",
            "stock",
            "Stock pool",
            "fixed",
            "Fixed pool",
            "qos",
            "QoSHandler, tuned");

    private Charts() {}

    /** Draws a panel for each figure of a suite's first table. */
    static String of(String title, List<Comparison> lines) {
        BarChart chart = new BarChart(title, KEY);
        String table = lines.get(0).metric().table();
        for (Comparison line : lines) {
            // A line with a rival of its own repeats its neighbour's figures.
            if (line.metric().against() == null && line.metric().table().equals(table)) {
                panel(chart, line.row().id() + ": " + line.metric().key(), line);
            }
        }
        return chart.toSvg(COLUMNS);
    }

    private static void panel(BarChart chart, String title, Comparison line) {
        List<BarChart.Bar> bars = line.row().contenders().stream()
                .flatMap(contender -> line.figure(contender.id()).map(figure -> bar(contender, figure)).stream())
                .toList();
        Metric metric = line.metric();
        chart.panel(title, metric.unit() + (metric.moreIsBetter() ? ", more is better" : ", less is better"), bars);
    }

    private static BarChart.Bar bar(Contender contender, Spread figure) {
        Tone tone = switch (contender.role()) {
            case OURS -> Tone.OURS;
            case PEER -> Tone.PEER;
            case REFERENCE -> Tone.REFERENCE;
        };
        String id = contender.id();
        String label = LABELS.getOrDefault(
                id, Character.toUpperCase(id.charAt(0)) + id.substring(1).replace("-", ", "));
        if (tone == Tone.OURS && !contender.equals(Contender.OURS)) {
            label += ", ours";
        }
        return new BarChart.Bar(label, tone, figure.median(), figure.min(), figure.max());
    }
}
