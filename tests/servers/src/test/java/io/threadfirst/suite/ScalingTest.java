package io.threadfirst.suite;

import static io.threadfirst.kit.Call.statuses;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.ShedReason;
import io.threadfirst.kit.Call;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.suite.rig.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnEveryServer
class ScalingTest extends Rig {
    @Test
    void growsThenQueuesThenShedsThenShrinks() throws Exception {
        start(limits(6, 3).minThreads(2).keepAlive(Duration.ofMillis(50)));
        List<Call> admitted = new ArrayList<>();

        for (int threads = 1; threads <= 6; threads++) {
            admitted.addAll(occupy(client, 1));
            assertThat(pool.stats().threads()).isEqualTo(threads);
            assertThat(pool.stats().backlog()).isZero();
        }
        for (int waiting = 1; waiting <= 3; waiting++) {
            admitted.add(enqueue(client, "/hold/waiting-" + waiting));
            assertThat(pool.stats().threads()).isEqualTo(6);
            assertThat(pool.stats().shed()).isZero();
        }
        assertThat(client.get("/hold/extra").status()).isEqualTo(503);

        backend.releaseAll();
        assertThat(statuses(admitted)).containsOnly(200);
        clock.advanceUntil(() -> pool.getPoolSize() == 2);
    }

    @Test
    void fortyEightRequestsGiveThirtyTwoAtOnceEightAfterThemAndEightPrompt503s() throws Exception {
        start(limits(32, 8));

        List<Call> calls = client.getAll("/hold", 48);

        awaitCount("calls at the backend", backend::arrived, 32);
        awaitCount("answers", () -> calls.stream().filter(Call::isDone).count(), 8);
        assertThat(statuses(calls.stream().filter(Call::isDone).toList())).containsOnly(503);
        assertThat(pool.stats().backlog()).isEqualTo(8);
        assertThat(site.started()).hasSize(32);

        backend.release(32);
        awaitCount("calls at the backend", backend::arrived, 40);
        backend.release(8);
        assertThat(statuses(calls)).filteredOn(status -> status == 200).hasSize(40);
        assertThat(site.peak()).isEqualTo(32);
        assertThat(pool.stats().shed(ShedReason.QUEUE_FULL)).isEqualTo(8);
    }

    @Test
    void moreSelectorsThanThreadsTakeNoThreadFromTheHandlers() throws Exception {
        ioThreads = 8;
        assertExactlyThisManyHandlersRunAtOnce(3);
        pool.reconfigure(limits -> limits.queueCapacity(1));
        assertFullCapacity();
    }

    @Test
    void oneSelectorFeedsEveryThread() throws Exception {
        ioThreads = 1;
        assertExactlyThisManyHandlersRunAtOnce(12);
    }

    private void assertExactlyThisManyHandlersRunAtOnce(int threads) throws Exception {
        start(limits(threads, 100));

        List<Call> calls = client.getAll("/hold", threads + 10);

        awaitCount("calls at the backend", backend::arrived, threads);
        awaitBacklog(10);
        backend.releaseAll();
        assertThat(statuses(calls)).containsOnly(200);
        assertThat(site.peak()).isEqualTo(threads);
    }

    @Test
    void anIdleThreadIsUsedBeforeANewOne() throws Exception {
        start(limits(8, 0));

        for (int i = 0; i < 10; i++) {
            assertThat(client.get("/thread").text()).isEqualTo("api-1");
            awaitIdle();
        }

        assertThat(pool.stats().peakThreads()).isEqualTo(1);
    }

    @Test
    void raisingTheMaximumStartsWaitingRequestsAtOnce() throws Exception {
        start(limits(1, 10));
        List<Call> calls = client.getAll("/hold", 5);
        awaitBacklog(4);

        pool.reconfigure(limits -> limits.maxThreads(5));

        awaitCount("calls at the backend", backend::arrived, 5);
        backend.releaseAll();
        assertThat(statuses(calls)).containsOnly(200);
    }
}
