package io.threadfirst.internal.observe;

import io.threadfirst.ShedReason;
import io.threadfirst.Timings;
import io.threadfirst.internal.settings.Settings;
import java.util.Map;

/** All of a pool's figures, for {@code PoolStats}. */
public record Snapshot(
        String name,
        Counts counts,
        Traffic traffic,
        Settings settings,
        int peakThreads,
        long failed,
        long rejected,
        long clientsCut,
        Map<ShedReason, Long> shed,
        Map<String, Long> gauges,
        Timings queueWait,
        Timings runTime) {}
