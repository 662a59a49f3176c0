package io.threadfirst.examples;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import io.threadfirst.PoolStats;
import io.threadfirst.ShedReason;
import io.threadfirst.Timings;
import java.time.Duration;
import java.util.Locale;

/** The body of {@code /stats}. */
final class StatsJson {
    private static final Gson GSON = new GsonBuilder().setPrettyPrinting().create();

    private StatsJson() {}

    static String of(PoolStats stats) {
        JsonObject json = new JsonObject();
        json.addProperty("name", stats.name());
        json.addProperty("threads", stats.threads());
        json.addProperty("busy", stats.busy());
        json.addProperty("idle", stats.idle());
        json.addProperty("peakThreads", stats.peakThreads());
        json.addProperty("minThreads", stats.minThreads());
        json.addProperty("maxThreads", stats.maxThreads());
        json.addProperty("backlog", stats.backlog());
        json.addProperty("queueCapacity", stats.queueCapacity());
        json.addProperty("completed", stats.completed());
        json.addProperty("failed", stats.failed());
        json.addProperty("rejected", stats.rejected());
        json.addProperty("shed", stats.shed());
        json.add("shedByReason", shedByReason(stats));
        json.addProperty("channelBacklog", stats.channelBacklog());
        json.addProperty("pausedChannels", stats.pausedChannels());
        json.add("queueWaitMs", percentiles(stats.queueWait()));
        json.add("runTimeMs", percentiles(stats.runTime()));
        return GSON.toJson(json) + "\n";
    }

    private static JsonObject shedByReason(PoolStats stats) {
        JsonObject json = new JsonObject();
        for (ShedReason reason : ShedReason.values()) {
            json.addProperty(reason.name().toLowerCase(Locale.ROOT), stats.shed(reason));
        }
        return json;
    }

    private static JsonObject percentiles(Timings timings) {
        JsonObject json = new JsonObject();
        json.addProperty("p50", millis(timings.p50()));
        json.addProperty("p90", millis(timings.p90()));
        json.addProperty("p99", millis(timings.p99()));
        json.addProperty("max", millis(timings.max()));
        return json;
    }

    private static double millis(Duration duration) {
        return Math.round(duration.toNanos() / 1e3) / 1e3;
    }
}
