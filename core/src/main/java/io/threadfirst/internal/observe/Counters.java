package io.threadfirst.internal.observe;

import io.threadfirst.ShedReason;
import io.threadfirst.internal.settings.Settings;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** The running totals and timings behind the statistics. */
final class Counters {
    private final LongAdder failed = new LongAdder();
    private final LongAdder rejected = new LongAdder();
    private final LongAdder clientsCut = new LongAdder();
    private final Map<ShedReason, LongAdder> shed = new EnumMap<>(ShedReason.class);
    private final Map<String, LongAdder> gauges = new ConcurrentHashMap<>();
    private final Histogram queueWait = new Histogram();
    private final Histogram runTime = new Histogram();

    Counters() {
        for (ShedReason reason : ShedReason.values()) {
            shed.put(reason, new LongAdder());
        }
    }

    void countFailed() {
        failed.increment();
    }

    void countRejected() {
        rejected.increment();
    }

    void countShed(ShedReason reason) {
        Objects.requireNonNull(shed.get(reason)).increment();
    }

    long shedCount(ShedReason reason) {
        return Objects.requireNonNull(shed.get(reason)).sum();
    }

    void countClientCut() {
        clientsCut.increment();
    }

    void addToGauge(String name, long amount) {
        gauges.computeIfAbsent(name, absent -> new LongAdder()).add(amount);
    }

    void recordTimes(long admitted, long began, long ended, int weight) {
        queueWait.record(ended, began - admitted, weight);
        runTime.record(ended, ended - began, weight);
    }

    Map<ShedReason, Long> shedCounts() {
        Map<ShedReason, Long> counts = new EnumMap<>(ShedReason.class);
        shed.forEach((reason, count) -> counts.put(reason, count.sum()));
        return counts;
    }

    Snapshot snapshot(String name, Counts counts, Traffic traffic, Settings settings, int peakThreads, long now) {
        Map<String, Long> levels = new HashMap<>();
        // A sum taken during updates can see a decrement without its increment.
        gauges.forEach((gauge, level) -> levels.put(gauge, Math.max(0, level.sum())));
        return new Snapshot(
                name,
                counts,
                traffic,
                settings,
                peakThreads,
                failed.sum(),
                rejected.sum(),
                clientsCut.sum(),
                shedCounts(),
                levels,
                queueWait.read(now),
                runTime.read(now));
    }
}
