package io.threadfirst.micrometer;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.threadfirst.PoolStats;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.Timings;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Registers meters. Their functions capture no pool, so that a registry does not keep a discarded one alive. */
record Meters(
        MeterRegistry registry, ThreadFirstExecutor pool, Tags tags, Function<ThreadFirstExecutor, PoolStats> reader) {
    private static final String PREFIX = "threadfirst.";

    Meters tagged(String key, String value) {
        return new Meters(registry, pool, tags.and(key, value), reader);
    }

    Meter gauge(String name, String description, ToDoubleFunction<PoolStats> figure) {
        return Gauge.builder(PREFIX + name, pool, reading(figure))
                .description(description)
                .tags(tags)
                .register(registry);
    }

    Meter counter(String name, String description, ToDoubleFunction<PoolStats> figure) {
        return FunctionCounter.builder(PREFIX + name, pool, reading(figure))
                .description(description)
                .tags(tags)
                .register(registry);
    }

    void timer(String name, String description, Function<PoolStats, Timings> timings) {
        FunctionTimer.builder(
                        PREFIX + name,
                        pool,
                        live -> timings.apply(live.stats()).count(),
                        reading(stats -> seconds(timings.apply(stats).total())),
                        SECONDS)
                .description(description)
                .tags(tags)
                .register(registry);
        // A function timer has no distribution; these are the names that Micrometer gives to percentile gauges.
        String recent = description + ", in the last 30 to 60 seconds";
        tagged("phi", "0.5").timeGauge(name + ".percentile", recent, timings.andThen(Timings::p50));
        tagged("phi", "0.9").timeGauge(name + ".percentile", recent, timings.andThen(Timings::p90));
        tagged("phi", "0.99").timeGauge(name + ".percentile", recent, timings.andThen(Timings::p99));
        timeGauge(name + ".max", recent, timings.andThen(Timings::max));
    }

    private void timeGauge(String name, String description, Function<PoolStats, Duration> figure) {
        TimeGauge.builder(PREFIX + name, pool, SECONDS, reading(stats -> seconds(figure.apply(stats))))
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private ToDoubleFunction<ThreadFirstExecutor> reading(ToDoubleFunction<PoolStats> figure) {
        // The field itself would capture this record, and with it the pool.
        Function<ThreadFirstExecutor, PoolStats> read = reader;
        return live -> figure.applyAsDouble(read.apply(live));
    }

    /** A total in nanoseconds would overflow within two years of 200 busy threads. */
    private static double seconds(Duration time) {
        return time.toSeconds() + time.toNanosPart() / 1e9;
    }
}
