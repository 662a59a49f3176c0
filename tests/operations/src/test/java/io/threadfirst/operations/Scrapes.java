package io.threadfirst.operations;

import static java.util.stream.Collectors.joining;

import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.micrometer.ThreadFirstMetrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Real scrapes of real pools, which promtool replays through the shipped rules as if they were 30 seconds apart. */
final class Scrapes {
    static final Path RULES = Program.DEPLOY.resolve("alerts.yml");

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final List<Map<String, String>> samples = new ArrayList<>();

    /** Adds a pool, with the labels that Prometheus would give to its target. */
    void watch(String instance, ThreadFirstExecutor pool) {
        new ThreadFirstMetrics(pool, Tags.of("job", "shop", "instance", instance)).bindTo(registry);
    }

    String take() {
        String text = registry.scrape();
        samples.add(text.lines()
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')),
                        line -> line.substring(line.lastIndexOf(' ') + 1))));
        return text;
    }

    /** Checks that these alerts have fired, at any time, and no others. */
    void assertFired(Path folder, String... alerts) throws IOException, InterruptedException {
        String test = """
                rule_files: ['%s']
                evaluation_interval: 30s
                tests:
                  - interval: 30s
                    input_series: [%s]
                    promql_expr_test:
                      - expr: group by (alertname) (last_over_time(ALERTS{alertstate="firing"}[1h]))
                        eval_time: %ds
                        exp_samples: [%s]
                """.formatted(
                        RULES,
                        series(),
                        30 * (samples.size() - 1),
                        Stream.of(alerts)
                                .map(alert -> "{labels: '{alertname=\"" + alert + "\"}', value: 1}")
                                .collect(joining(", ")));
        Path file = Files.writeString(folder.resolve("test.yml"), test);
        Program.PROMTOOL.run(folder, "", "test", "rules", file.toString());
    }

    private String series() {
        return samples.stream()
                .flatMap(sample -> sample.keySet().stream())
                .distinct()
                .map(name -> "{series: '%s', values: '%s'}".formatted(name, values(name)))
                .collect(joining(", "));
    }

    private String values(String series) {
        return samples.stream().map(sample -> sample.getOrDefault(series, "_")).collect(joining(" "));
    }
}
