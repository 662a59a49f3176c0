package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RequestGateTest extends PoolTestBase {
    private final ThreadFirstExecutor pool = pool(0, 1, 2);
    private final RequestGate gate =
            new RequestGate(pool, GateOptions.defaults().withExemptPaths("/health"));

    private Task admit(RequestGate through, String path, Task request) {
        through.admit(path, request);
        return request;
    }

    @Test
    void closingShedsOnlyThisGatesWaitingRequestsUntilItOpens() {
        var other = new RequestGate(pool, GateOptions.defaults());
        Task running = admit(gate, "/", blocking());
        running.awaitStart();
        Task ours = admit(gate, "/", quick());
        Task theirs = admit(other, "/", quick());

        gate.close();

        assertThat(List.of(ours, admit(gate, "/", quick()), admit(gate, "/health", quick())))
                .allMatch(request -> request.shedReason() == ShedReason.SHUTDOWN);
        gate.open();
        Task later = admit(gate, null, quick());
        running.release();
        theirs.awaitStart();
        later.awaitStart();
        assertThat(running.wasInterrupted()).isFalse();
    }

    @Test
    void anExemptRequestRunsBesideAFullPoolAndIsNotCounted() {
        executeBlocking(pool, 3);

        Task health = admit(gate, "/health?verbose", blocking());

        assertThat(health.awaitStart().getName()).isEqualTo("test-exempt-1");
        assertThat(admit(gate, "/other", quick()).shedReason()).isEqualTo(ShedReason.QUEUE_FULL);
        assertThat(pool.getSubmittedCount()).isEqualTo(3);
    }

    @Test
    void theExemptLaneHasLimitsOfItsOwn() {
        List<Task> fitting = Stream.generate(() -> admit(gate, "/health", blocking()))
                .limit(1_016)
                .toList();

        assertThat(admit(gate, "/health", quick()).shedReason()).isEqualTo(ShedReason.QUEUE_FULL);

        eventually(() -> assertThat(fitting).filteredOn(Task::hasStarted).hasSize(16));
        assertThat(runOne(pool).hasStarted()).isTrue();
        assertThat(pool.stats().shed(ShedReason.QUEUE_FULL)).isOne();
    }

    @Test
    void aSlowExemptPathStarvesNoOtherEvenWithTheQueueFull() {
        var probes = new RequestGate(pool, GateOptions.defaults().withExemptPaths("/ops/*", "/live", "/ready"));
        for (int i = 0; i < 1_100; i++) {
            admit(probes, "/ready", blocking());
            admit(probes, "/ops/health?try=" + i, blocking());
        }

        admit(probes, "/live", quick()).awaitStart();
        admit(probes, "/ops/health/liveness", quick()).awaitStart();
    }

    @Test
    void pathsBelowAPrefixAreBoundedAndDoNotStarveAWholePath() {
        var probes = new RequestGate(pool, GateOptions.defaults().withExemptPaths("/ops/*", "/ops/live"));
        List<Task> slow = IntStream.range(0, 500)
                .mapToObj(i -> admit(probes, "/ops/" + i, blocking()))
                .toList();

        admit(probes, "/ops/live", quick()).awaitStart();

        eventually(() -> assertThat(slow).filteredOn(Task::hasStarted).hasSize(64));
    }

    @Test
    void exemptPathsHaveAThreadBeforeTheProcessRunsOutOfThem() {
        Factory factory = new Factory();
        var starved = pool(builder(1, 1, 1).threadFactory(factory));
        var probes = new RequestGate(starved, GateOptions.defaults().withExemptPaths("/live", "/ops/*"));

        factory.fault = Factory.Fault.START_THROWS;

        admit(probes, "/live", quick()).awaitStart();
        admit(probes, "/ops/health", quick()).awaitStart();
    }

    @Test
    void closingShedsWaitingExemptRequestsToo() {
        List<Task> calls = Stream.generate(() -> admit(gate, "/health", blocking()))
                .limit(17)
                .toList();
        calls.subList(0, 16).forEach(Task::awaitStart);

        gate.close();

        assertThat(calls.get(16).shedReason()).isEqualTo(ShedReason.SHUTDOWN);
    }

    @Test
    void thePoolTerminatesOnlyAfterItsExemptRequests() throws InterruptedException {
        Task health = admit(gate, "/health", blocking());
        health.awaitStart();

        pool.shutdown();

        assertThat(pool.isTerminated()).isFalse();
        assertThat(admit(gate, "/health", quick()).shedReason()).isEqualTo(ShedReason.SHUTDOWN);
        pool.shutdownNow();
        awaitTermination(pool);
        assertThat(health.wasInterrupted()).isTrue();
    }

    @Test
    void aPoolThatIsShutDownOpensNoExemptLane() {
        pool.shutdown();

        assertThat(admit(gate, "/health", quick()).shedReason()).isEqualTo(ShedReason.SHUTDOWN);
    }

    @Test
    void anExemptRequestCanCloseItsPool() throws InterruptedException {
        var closed = new CountDownLatch(1);
        pool.addThreadExitHook(closed::countDown);

        gate.admit("/health", Requests.of(pool::close, reason -> {}));

        awaitTermination(pool);
        assertThat(closed.getCount()).isZero();
    }

    @Test
    void anAdaptersOwnFiguresShowInTheStats() {
        gate.recordShed(ShedReason.CONNECTION_LIMIT);
        gate.recordFailure();
        gate.addToGauge("channelBacklog", 5);
        gate.addToGauge("channelBacklog", -2);
        gate.addToGauge("pausedChannels", 1);

        PoolStats stats = pool.stats();
        assertThat(stats.shed(ShedReason.CONNECTION_LIMIT)).isEqualTo(1);
        assertThat(stats.failed()).isOne();
        assertThat(stats.channelBacklog()).isEqualTo(3);
        assertThat(stats.pausedChannels()).isEqualTo(1);
        assertThat(stats.gauge("pausedChannels")).isEqualTo(1);
        assertThat(stats.gauge("unheardOf")).isZero();
    }
}
