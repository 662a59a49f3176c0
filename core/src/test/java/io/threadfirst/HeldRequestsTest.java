package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;

/** Requests that are admitted, but that the scheduler's policy does not let run yet. */
class HeldRequestsTest extends PoolTestBase {
    private final ThreadFirstExecutor pool = pool(builder(0, 3, 2).clock(clock));
    private final Task running = admit(blocking());
    private final Task held = admit(blocking());

    private Task admit(Task request) {
        Requests.admitLimited(pool, 1, request);
        return request;
    }

    @Test
    void aHeldRequestTakesAPlaceInTheQueueButNoThread() {
        Task alsoHeld = admit(quick());

        assertThat(admit(quick()).shedReason()).isEqualTo(ShedReason.QUEUE_FULL);
        assertThat(alsoHeld.shedReason()).isNull();
        assertThat(pool.stats())
                .extracting(PoolStats::threads, PoolStats::busy, PoolStats::backlog)
                .containsExactly(1, 1, 2);
    }

    @Test
    void plainTasksStillGetEveryThreadWhenHeldRequestsFillTheQueue() {
        admit(quick());
        occupy(pool, 1);
        Task last = blocking();

        assertThat(pool.tryExecute(last)).isTrue();

        last.awaitStart();
        assertThat(pool.getQueue().offer(quick())).isFalse();
        assertThat(held.hasStarted()).isFalse();
    }

    @Test
    void theWorkerThatFinishesTakesTheNextRequest() {
        running.release();

        assertThat(held.awaitStart()).isSameAs(running.awaitStart());
        assertThat(pool.getLargestPoolSize()).isEqualTo(1);
    }

    @Test
    void aHeldRequestKeepsNoIdleThreadFromRetiring() {
        runOne(pool);

        pool.setKeepAliveTime(0, TimeUnit.SECONDS);

        awaitThreads(pool, 1);
        assertThat(held.hasStarted()).isFalse();
    }

    @Test
    void aHeldRequestExpiresOnTimeAndStartsNoThreadAsItLeaves() {
        running.awaitStart();

        clock.advance(pool.getMaxQueueWait());

        assertThat(held.shedReason()).isEqualTo(ShedReason.EXPIRED);
        assertThat(pool.getLargestPoolSize()).isEqualTo(1);
    }

    @Test
    void aHeldRequestStillRunsAfterShutdown() throws InterruptedException {
        pool.shutdown();
        running.release();
        held.awaitStart();
        assertThat(pool.isTerminated()).isFalse();

        held.release();

        awaitTermination(pool);
    }

    @Test
    void amongTasksAndWithdrawalsEachRequestEndsOnceAndTheLimitHolds() throws Exception {
        var busy = pool(builder(0, 4, 50).keepAlive(Duration.ZERO).clock(clock));
        var endings = new AtomicIntegerArray(30_000);
        var atOnce = new AtomicInteger();
        var most = new AtomicInteger();

        Threads.together(3, submitter -> {
            for (int next = submitter; next < endings.length(); next += 3) {
                int id = next;
                Runnable work = () -> {
                    most.accumulateAndGet(atOnce.incrementAndGet(), Math::max);
                    endings.incrementAndGet(id);
                    atOnce.decrementAndGet();
                };
                Ticket ticket =
                        Requests.admitLimited(busy, 2, Requests.of(work, reason -> endings.incrementAndGet(id)));
                if (id % 4 == 0 && ticket.withdraw()) {
                    endings.incrementAndGet(id);
                }
                busy.tryExecute(() -> {});
            }
        });

        awaitSubmitted(busy, 0);
        ExactlyOnceTest.assertEachEndedOnce(endings);
        assertThat(most).hasValueBetween(1, 2);
    }
}
