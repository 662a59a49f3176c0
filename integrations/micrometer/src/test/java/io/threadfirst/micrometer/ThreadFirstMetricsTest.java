package io.threadfirst.micrometer;

import static io.threadfirst.waiting.Eventually.until;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.threadfirst.ClientWatch;
import io.threadfirst.GateOptions;
import io.threadfirst.RequestGate;
import io.threadfirst.RequestOptions;
import io.threadfirst.ShedReason;
import io.threadfirst.Sheddable;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.Timings;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ThreadFirstMetricsTest {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Semaphore backend = new Semaphore(0);
    private final ThreadFirstExecutor pool = ThreadFirstExecutor.builder("api")
            .minThreads(1)
            .maxThreads(5)
            .queueCapacity(3)
            .build();

    @AfterEach
    void close() {
        backend.release(1_000);
        pool.close();
        registry.close();
    }

    @Test
    void gaugesFollowThePoolAndItsLimits() {
        new ThreadFirstMetrics(pool).bindTo(registry);
        block(pool, 7);
        assertScraped("threadfirst_threads_busy", 5);
        assertScraped("threadfirst_queue_size", 2);
        assertScraped("threadfirst_queue_capacity", 3);

        backend.release(4);
        until(() -> pool.getCompletedTaskCount() == 4);
        pool.reconfigure(limits -> limits.maxThreads(4).queueCapacity(9));
        until(() -> pool.getPoolSize() == 4);
        pool.reconfigure(limits -> limits.minThreads(2).maxThreads(8));

        assertScraped("threadfirst_threads_current", 4);
        assertScraped("threadfirst_threads_busy", 3);
        assertScraped("threadfirst_threads_idle", 1);
        assertScraped("threadfirst_threads_peak", 5);
        assertScraped("threadfirst_threads_min", 2);
        assertScraped("threadfirst_threads_max", 8);
        assertScraped("threadfirst_queue_size", 0);
        assertScraped("threadfirst_queue_capacity", 9);
    }

    @Test
    void whatRequestsHoldBesideThePoolIsShown() {
        new ThreadFirstMetrics(pool).bindTo(registry);
        pool.reconfigure(limits -> limits.maxBufferedBytes(1_000_000));
        RequestGate gate = new RequestGate(pool, GateOptions.defaults().withClientTimeout(Duration.ofMillis(1)));
        gate.holdBytes().add(700);
        ClientWatch silent = gate.watchClient(true, null, why -> {});
        silent.beginWait();
        until(() -> pool.stats().clientTimeouts() == 1);
        try (ThreadFirstExecutor lane =
                ThreadFirstExecutor.builder("lane").maxThreads(2).build()) {
            gate.setSideLane(lane);
            block(lane, 5);
            Map<String, Double> scraped = scrape();
            backend.release(5);

            assertThat(scraped)
                    .containsEntry("threadfirst_side_busy{name=\"api\"}", 2.0)
                    .containsEntry("threadfirst_side_backlog{name=\"api\"}", 3.0);
        }

        assertScraped("threadfirst_buffered_bytes", 700);
        assertScraped("threadfirst_buffered_max_bytes", 1_000_000);
        assertScraped("threadfirst_clients_timeouts_total", 1);
    }

    @Test
    void countersTellEachOutcomeApart() {
        new ThreadFirstMetrics(pool).bindTo(registry);
        assertThatThrownBy(() -> pool.submit(() -> Integer.parseInt("x")).get()).isInstanceOf(ExecutionException.class);
        until(() -> pool.getSubmittedCount() == 0);
        block(pool, 8);
        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> pool.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
        }
        for (int i = 0; i < 3; i++) {
            pool.admit(new EmptyRequest());
        }
        backend.release(8);
        pool.close();
        pool.admit(new EmptyRequest());

        assertScraped("threadfirst_tasks_completed_total", 9);
        assertScraped("threadfirst_tasks_failed_total", 1);
        assertScraped("threadfirst_tasks_rejected_total", 2);
        assertThat(scrape())
                .containsEntry("threadfirst_requests_shed_total{name=\"api\",reason=\"queue_full\"}", 3.0)
                .containsEntry("threadfirst_requests_shed_total{name=\"api\",reason=\"shutdown\"}", 1.0)
                .containsEntry("threadfirst_requests_shed_total{name=\"api\",reason=\"expired\"}", 0.0);
        assertThat(registry.get("threadfirst.requests.shed").functionCounters()).hasSameSizeAs(ShedReason.values());
    }

    @Test
    void aNewRouteIsInTheSecondScrapeAtTheLatest() {
        new ThreadFirstMetrics(pool).bindTo(registry);
        RequestOptions reports = RequestOptions.defaults().withRoute("a\"b/*", route -> route.maxConcurrent(2));
        for (int i = 0; i < 3; i++) {
            pool.admit(new BlockingRequest(), reports);
        }
        for (int i = 0; i < 4; i++) {
            pool.admit(new EmptyRequest(), reports.withTimeout(Duration.ofMillis(1)));
            long shed = i + 1L;
            until(() -> pool.stats().shed() == shed);
        }
        until(() -> backend.getQueueLength() == 2);

        scrape();

        String tags = "{name=\"api\",route=\"a\\\"b/*\"}";
        assertThat(scrape())
                .containsEntry("threadfirst_route_running" + tags, 2.0)
                .containsEntry("threadfirst_route_waiting" + tags, 1.0)
                .containsEntry("threadfirst_route_shed_total" + tags, 4.0);
        assertScraped("threadfirst_requests_limit", 5);
    }

    @Test
    void theMetersOfRoutesThatHaveGoneAreRemoved() {
        new ThreadFirstMetrics(pool).bindTo(registry);
        block(pool, 8);
        for (int i = 0; i < 1_000; i++) {
            pool.admit(new EmptyRequest(), RequestOptions.defaults().withRoute("r" + i));
            if (i % 100 == 99) {
                // A scrape finds the new routes, and may have passed their meters by then.
                scrape();
                assertThat(scrape().keySet())
                        .filteredOn(series -> series.startsWith("threadfirst_route_shed"))
                        .hasSizeLessThanOrEqualTo(129)
                        .contains("threadfirst_route_shed_total{name=\"api\",route=\"r" + i + "\"}");
            }
        }
    }

    @Test
    void workThatWaitsInsideChannelsIsVisible() {
        new ThreadFirstMetrics(pool).bindTo(registry);
        RequestGate gate = new RequestGate(pool, GateOptions.defaults());
        gate.addToGauge("channelBacklog", 40);
        gate.addToGauge("pausedChannels", 2);

        assertScraped("threadfirst_channels_backlog", 40);
        assertScraped("threadfirst_channels_paused", 2);
    }

    @Test
    void timingsArePublishedInSeconds() {
        new ThreadFirstMetrics(pool).bindTo(registry);
        // Spread out, so that each percentile has a value of its own.
        for (int i = 1; i <= 120; i++) {
            long nanos = 2_000L * i * i;
            pool.force(() -> LockSupport.parkNanos(nanos));
        }
        pool.close();

        assertTimings("threadfirst_tasks_wait", pool.stats().queueWait());
        assertTimings("threadfirst_tasks_run", pool.stats().runTime());
    }

    private void assertTimings(String name, Timings timings) {
        Map<String, Double> scrape = scrape();
        assertThat(timings.p50()).isPositive();
        assertScraped(name + "_seconds_count", (double) timings.count());
        Map<String, Duration> expected = Map.of(
                "_seconds_sum{name=\"api\"}", timings.total(),
                "_percentile_seconds{name=\"api\",phi=\"0.5\"}", timings.p50(),
                "_percentile_seconds{name=\"api\",phi=\"0.9\"}", timings.p90(),
                "_percentile_seconds{name=\"api\",phi=\"0.99\"}", timings.p99(),
                "_max_seconds{name=\"api\"}", timings.max());
        expected.forEach((series, time) ->
                assertThat(scrape.get(name + series)).as(name + series).isCloseTo(time.toNanos() / 1e9, within(1e-8)));
    }

    @Test
    void twoPoolsShareARegistryAndANameStaysText() {
        try (ThreadFirstExecutor other =
                ThreadFirstExecutor.builder("a\"} b\\").maxThreads(7).build()) {
            new ThreadFirstMetrics(pool, Tags.of("zone", "east")).bindTo(registry);
            new ThreadFirstMetrics(other, Tags.of("zone", "west")).bindTo(registry);

            assertThat(scrape())
                    .containsEntry("threadfirst_threads_max{name=\"api\",zone=\"east\"}", 5.0)
                    .containsEntry("threadfirst_threads_max{name=\"a\\\"} b\\\\\",zone=\"west\"}", 7.0);
        }
    }

    @Test
    void aRegistryDoesNotKeepAClosedPoolAlive() {
        WeakReference<ThreadFirstExecutor> closed = bindAndClose();

        until(() -> {
            System.gc();
            return closed.get() == null;
        });
        assertThat(scrape().get("threadfirst_threads_max{name=\"gone\"}")).isNaN();
    }

    private WeakReference<ThreadFirstExecutor> bindAndClose() {
        try (ThreadFirstExecutor gone = ThreadFirstExecutor.builder("gone").build()) {
            new ThreadFirstMetrics(gone).bindTo(registry);
            return new WeakReference<>(gone);
        }
    }

    @Test
    void aMissingArgumentIsNamed() {
        assertThatNullPointerException()
                .isThrownBy(() -> new ThreadFirstMetrics(null))
                .withMessageContaining("pool");
        assertThatNullPointerException()
                .isThrownBy(() -> new ThreadFirstMetrics(pool, null))
                .withMessageContaining("tags");
    }

    @Test
    void micrometersOwnExecutorMetricsWorkBesideOurs() {
        new ThreadFirstMetrics(pool).bindTo(registry);
        ExecutorService timed = ExecutorServiceMetrics.monitor(registry, pool, "api");
        block(timed, 7);

        assertScraped("executor_active_threads", 5);
        assertScraped("executor_pool_size_threads", 5);
        assertScraped("executor_pool_core_threads", 1);
        assertScraped("executor_pool_max_threads", 5);
        assertScraped("executor_queued_tasks", 2);
        assertScraped("executor_queue_remaining_tasks", 1);

        backend.release(7);
        pool.close();
        assertScraped("executor_completed_tasks_total", 7);
        assertScraped("executor_seconds_count", 7);
    }

    private void block(ExecutorService executor, int tasks) {
        for (int i = 0; i < tasks; i++) {
            executor.execute(backend::acquireUninterruptibly);
        }
    }

    private void assertScraped(String name, double value) {
        assertThat(scrape()).containsEntry(name + "{name=\"api\"}", value);
    }

    private Map<String, Double> scrape() {
        return registry.scrape()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .collect(toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))));
    }

    private final class BlockingRequest extends EmptyRequest {
        @Override
        public void run() {
            backend.acquireUninterruptibly();
        }
    }

    private static class EmptyRequest implements Sheddable {
        @Override
        public void run() {}

        @Override
        public void shed(ShedReason reason) {}
    }
}
