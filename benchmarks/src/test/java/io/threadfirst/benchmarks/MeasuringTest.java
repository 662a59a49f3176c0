package io.threadfirst.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.threadfirst.ThreadFirstExecutor;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class MeasuringTest {
    @Test
    void aBurstWaitsForEveryTaskEachTimeItIsUsed() throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        AtomicInteger started = new AtomicInteger();
        Burst burst = new Burst(20, 0);
        try {
            for (int round = 1; round <= 200; round++) {
                burst.runOn(task -> pool.execute(() -> {
                    started.incrementAndGet();
                    task.run();
                }));
                assertThat(started).hasValue(20 * round);
            }
        } finally {
            Pool.stop(pool);
        }
    }

    @Test
    void aRequestThatIsShedOrOverTheLimitFailsTheRun() {
        ThreadFirstExecutor stopped = Pool.ours().build();
        stopped.shutdown();
        Admission full = Admission.behindLimiter(neverRun -> {}, 1);
        full.execute(() -> {});
        full.requireNoneRefused();

        for (Admission admission : List.of(Admission.to(stopped), full)) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> ShortTasks.requests(admission, 3, 1).run(0))
                    .withMessageStartingWith("a request was refused");
        }
    }

    @Test
    void refusalsDoNotPassForThroughput() throws IOException {
        String wrk = "Requests/sec:  81234.50\n";
        String h2load = "finished in 2.00s, 500.50 req/s, 1MB/s\nstatus codes: 1001 2xx, 0 3xx, 0 4xx, ";

        assertThat(LoadTools.wrkRate(wrk)).isEqualTo(81234.5);
        assertThat(LoadTools.h2loadRate(h2load + "0 5xx")).isEqualTo(500.5);
        assertThatIOException().isThrownBy(() -> LoadTools.wrkRate("Non-2xx or 3xx responses: 7\n" + wrk));
        assertThatIOException().isThrownBy(() -> LoadTools.h2loadRate(h2load + "10 5xx"));
    }

    @Test
    void noConnectionIsLeftWithoutAClientThread() {
        assertThat(LoadTools.clientThreads(3)).isEqualTo(3);
        assertThat(180 % LoadTools.clientThreads(180)).isZero();
    }

    @Test
    void answersDoNotPassForRefusals() throws IOException {
        String wrk = "  120 requests in 1.00s, 9KB read\n  Non-2xx or 3xx responses: %d\nRequests/sec:  120.00\n";

        assertThat(LoadTools.wrkRefusalRate(wrk.formatted(120))).isEqualTo(120);
        assertThatIOException().isThrownBy(() -> LoadTools.wrkRefusalRate(wrk.formatted(20)));
    }

    @Test
    void aFailedGrpcCallDoesNotPassForAnEcho() throws IOException {
        String h2load =
                "finished in 1.00s, 12.00 req/s\nrequests: 12 done, 12 succeeded\n(90) headers, 1KB (%d) data\n";

        assertThat(LoadTools.echoRate(h2load.formatted(1200), 100)).isEqualTo(12);
        assertThatIOException().isThrownBy(() -> LoadTools.echoRate(h2load.formatted(1100), 100));
    }
}
