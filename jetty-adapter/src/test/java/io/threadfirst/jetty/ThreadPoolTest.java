package io.threadfirst.jetty;

import static io.threadfirst.waiting.Eventually.resultOf;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.threadfirst.kit.RawHttp1;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ThreadPoolBudget;
import org.junit.jupiter.api.Test;

class ThreadPoolTest extends JettyFixture {
    private QueuedThreadPool threads() {
        return (QueuedThreadPool) server.getThreadPool();
    }

    @Test
    void withoutTheGateHandlersGrowThePoolFirstAndAreNeverShed() throws Exception {
        pool = limits(3, 0).maxQueueWait(Duration.ofNanos(1)).build();
        listen(withoutGate(app()), 4).start();

        List<RawHttp1> clients = new ArrayList<>(hold(3));
        assertThat(pool.getQueue()).isEmpty();
        clients.addAll(hold(5));
        clock.advanceMillis(1_000);

        assertThat(held).hasValue(3);
        assertThat(pool.getQueue()).hasSize(5);
        release();
        for (RawHttp1 client : clients) {
            assertThat(client.reply().body()).matches(WORKER);
        }
    }

    @Test
    void withoutTheGateAFullPoolStillAcceptsAndClosesConnections() throws Exception {
        pool(1, 0);
        start(withoutGate(app()));
        hold(1);

        connect();
        until(() -> connector.getConnectedEndPoints().size() == 2);
        connector.getConnectedEndPoints().forEach(endPoint -> endPoint.close());

        until(() -> connector.getConnectedEndPoints().isEmpty());
        assertThat(held).hasValue(1);
    }

    @Test
    void aFullSideLaneQueuesItsJobsAndStallsNoRequest() throws Exception {
        serve(1, 1, app());
        for (int i = 0; i < Lanes.LANE_THREADS; i++) {
            threads().execute(() -> {
                try {
                    awaitRelease();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
        }
        CompletableFuture<String> queued = new CompletableFuture<>();

        assertThat(threads().tryExecute(() -> queued.complete("tried"))).isFalse();
        threads().execute(() -> queued.complete(threadName()));

        assertThat(get("/").body()).matches(WORKER);
        awaitIdle();
        assertThat(threads().isLowOnThreads()).isTrue();
        assertThat(queued).isNotDone();
        release();
        assertThat(resultOf(queued)).matches(SIDE_LANE);
    }

    @Test
    void tryExecuteHandsOffAtOnceThoughThePoolIsFull() throws Exception {
        serve(1, 0, app());
        hold(1);
        CompletableFuture<String> ran = new CompletableFuture<>();

        assertThat(threads().tryExecute(() -> ran.complete(threadName()))).isTrue();

        assertThat(resultOf(ran)).matches(SIDE_LANE);
    }

    @Test
    void theBudgetRecordsLeasesAndTakesNoneFromTheHandlers() throws Exception {
        int selectors = Lanes.LANE_THREADS + 1;
        listen(ThreadFirstJetty.server(pool(1, 0), app()), selectors).start();
        ThreadPoolBudget budget = threads().getThreadPoolBudget();

        assertThat(budget.getLeasedThreads()).isEqualTo(selectors + 1);

        try (RawHttp1 client = send("/")) {
            client.expect(200);
        }
        server.stop();
        assertThat(budget.getLeasedThreads()).isZero();
    }

    @Test
    void creatingAndStartingItChangesNoSettingAndStartsNoThread() throws Exception {
        pool = limits(7, 0).minThreads(3).keepAlive(Duration.ofSeconds(9)).build();
        QueuedThreadPool threads = ThreadFirstJetty.threadPool(pool);

        threads.setName("superclass");

        threads.start();

        assertThat(List.of(threads.getMinThreads(), threads.getMaxThreads(), threads.getIdleTimeout()))
                .containsExactly(3, 7, 9_000);
        assertThat(pool.getPoolSize()).isZero();
        assertThat(threadsNamed("superclass.*")).isEmpty();
        threads.stop();
    }

    @Test
    void jettysSettersResizeThePoolLive() throws Exception {
        serve(1, 5, app());
        hold(3);

        threads().setMinThreads(3);
        until(() -> held.get() == 3);
        threads().setMaxThreads(2);
        threads().setIdleTimeout(0);

        assertThat(List.of(pool.getCorePoolSize(), pool.getMaximumPoolSize())).containsExactly(2, 2);
        assertThat(pool.getKeepAliveTime(TimeUnit.DAYS)).isGreaterThan(36_500);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> threads().setMaxThreads(0))
                .withMessageContainingAll("api", "maxThreads", "0");
    }
}
