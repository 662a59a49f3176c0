package io.threadfirst.internal.observe;

import io.threadfirst.ShedReason;
import io.threadfirst.internal.time.Alarm;
import io.threadfirst.internal.time.Clock;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Logs the first shed request at once, and sums up the rest at intervals. */
final class ShedLog {
    private static final long INTERVAL = TimeUnit.SECONDS.toNanos(10);

    private final Clock clock;
    private final Log log;
    private final Counters counters;
    private final Supplier<String> figures;
    private final Alarm alarm;

    private Map<ShedReason, Long> logged = Map.of();
    private volatile long lastLine;

    ShedLog(Clock clock, Log log, Counters counters, Supplier<String> figures) {
        this.clock = clock;
        this.log = log;
        this.counters = counters;
        this.figures = figures;
        this.alarm = new Alarm(clock, log, this::logIfDue);
        this.lastLine = clock.nanoTime() - INTERVAL;
    }

    void logWhenDue() {
        alarm.ringBy(lastLine, INTERVAL);
    }

    private void logIfDue() {
        // A shed that raced with the last line set the alarm by the line before it.
        if (clock.nanoTime() - lastLine >= INTERVAL) {
            logNow();
        } else {
            logWhenDue();
        }
    }

    synchronized void logNow() {
        Map<ShedReason, Long> counts = counters.shedCounts();
        StringJoiner reasons = new StringJoiner(", ");
        long total = 0;
        for (Map.Entry<ShedReason, Long> count : counts.entrySet()) {
            long fresh = count.getValue() - logged.getOrDefault(count.getKey(), 0L);
            if (fresh > 0) {
                total += fresh;
                reasons.add(count.getKey().name().toLowerCase(Locale.ROOT) + " " + fresh);
            }
        }
        if (total > 0) {
            logged = counts;
            lastLine = clock.nanoTime();
            log.warn("shed " + total + (total == 1 ? " request (" : " requests (") + reasons + "); " + figures.get());
        }
    }
}
