package io.threadfirst.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.threadfirst.PoolStats;
import io.threadfirst.ShedReason;
import io.threadfirst.ThreadFirstExecutor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Keeps {@code docs/monitoring.md} true. */
class MonitoringPageTest {
    @AutoClose
    private final ThreadFirstExecutor pool = ThreadFirstExecutor.builder("api").build();

    @Test
    void aNewPoolReadsZero() {
        PoolStats stats = pool.stats();
        int waiting = stats.backlog();
        long expired = stats.shed(ShedReason.EXPIRED);
        Duration slowWait = stats.queueWait().p99();

        assertThat(waiting).isZero();
        assertThat(expired).isZero();
        assertThat(slowWait).isZero();
    }

    @Test
    void listsEveryMeterAndShedReason() throws IOException {
        String page = Files.readString(Path.of("../../docs/monitoring.md"));
        MeterRegistry registry = new SimpleMeterRegistry();
        new ThreadFirstMetrics(pool).bindTo(registry);

        assertThat(registry.getMeters())
                .extracting(meter -> meter.getId().getName().replaceAll("(wait|run)\\.(percentile|max)", "$1"))
                .isNotEmpty()
                .allSatisfy(name -> assertThat(page).contains("`" + name + "`"));
        assertThat(ShedReason.values()).allSatisfy(reason -> assertThat(page).contains("`" + reason + "`"));
    }
}
