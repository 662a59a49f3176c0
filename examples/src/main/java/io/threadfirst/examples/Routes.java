package io.threadfirst.examples;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.threadfirst.GateOptions;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.micrometer.ThreadFirstMetrics;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the example servers serve. */
final class Routes implements Application {
    /** Probes pass the gate by, so they answer when the pool is full. */
    static final GateOptions GATE = GateOptions.defaults().withExemptPaths("/health", "/stats", "/metrics");

    private static final int MAX_SLEEP_MILLIS = 60_000;
    private static final Pattern MILLIS = Pattern.compile("(?:^|&)ms=(\\d{1,9})(?:&|$)");
    private static final Reply HELLO = Reply.text(200, "Hello");

    private final ThreadFirstExecutor pool;
    private final Application backend;
    private final PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    Routes(ThreadFirstExecutor pool, Application backend) {
        this.pool = pool;
        this.backend = backend;
        new ThreadFirstMetrics(pool).bindTo(metrics);
    }

    /** Returns routes for a measurement, which a backend's threads and memory would blur. */
    static Routes withoutBackend(ThreadFirstExecutor pool) {
        return new Routes(pool, (path, query, body) -> Reply.text(404, "There is no backend"));
    }

    @Override
    public Reply answer(String path, @Nullable String query, InputStream body)
            throws IOException, InterruptedException {
        return switch (path) {
            case "/hello" -> HELLO;
            case "/sleep" -> sleep(query == null ? "" : query);
            case "/upload" -> upload(query, body);
            case "/backend" -> backend.answer(path, query, body);
            case "/health" -> Reply.text(200, "OK");
            case "/stats" -> new Reply(200, "application/json", StatsJson.of(pool.stats()));
            case "/metrics" -> new Reply(200, "text/plain; version=0.0.4; charset=utf-8", metrics.scrape());
            default -> Reply.text(404, "Try /hello, /sleep?ms=500, /upload, /backend, /health, /stats or /metrics");
        };
    }

    private static Reply upload(@Nullable String query, InputStream body) throws IOException, InterruptedException {
        Reply slept = query == null || query.isEmpty() ? HELLO : sleep(query);
        return slept.status() == 200
                ? Reply.text(200, "Read " + body.transferTo(OutputStream.nullOutputStream()) + " bytes")
                : slept;
    }

    private static Reply sleep(String query) throws InterruptedException {
        Matcher given = MILLIS.matcher(query);
        int millis = given.find() ? Integer.parseInt(given.group(1)) : -1;
        if (millis < 0 || millis > MAX_SLEEP_MILLIS) {
            return Reply.text(400, "ms must be a whole number from 0 to " + MAX_SLEEP_MILLIS + ", as in /sleep?ms=500");
        }
        Thread.sleep(millis);
        return Reply.text(
                200, "Slept " + millis + " ms on " + Thread.currentThread().getName());
    }
}
