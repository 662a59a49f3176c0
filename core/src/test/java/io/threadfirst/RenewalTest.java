package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RenewalTest extends PoolTestBase {
    private static final ThreadLocal<String> LEAKED = new ThreadLocal<>();

    @Test
    void idleThreadsAreReplacedOneForEachDelay() {
        var pool =
                pool(builder(3, 3, 0).threadRenewalDelay(Duration.ofSeconds(2)).clock(clock));
        warm(pool, 3);
        List<Thread> old = threadsOf(pool);

        pool.renewThreads();

        for (int left = 2; left >= 0; left--) {
            int expected = left;
            eventually(() -> assertThat(old).filteredOn(Thread::isAlive).hasSize(expected));
            clock.advanceMillis(1_999);
            awaitParked(pool);
            assertThat(old).filteredOn(Thread::isAlive).hasSize(expected);
            assertThat(pool.getPoolSize()).isEqualTo(3);
            clock.advanceMillis(1);
        }
        assertThat(pool.getLargestPoolSize()).isEqualTo(3);
    }

    @Test
    void aBusyThreadFinishesItsTaskAndItsThreadLocalsGoWithIt() throws Exception {
        var pool = pool(1, 1, 5);
        pool.execute(() -> LEAKED.set("leaked"));
        Task running = occupy(pool, 1).get(0);

        pool.renewThreads();
        var next = pool.submit(LEAKED::get);
        running.release();

        assertThat(next.get()).isNull();
        assertThat(running.wasInterrupted()).isFalse();
        awaitSubmitted(pool, 0);
    }

    @Test
    void constantRenewalLosesNoTaskAndKeepsTheMaximum() {
        var pool = pool(builder(2, 2, 20_000).threadRenewalDelay(Duration.ZERO));
        var running = new AtomicInteger();
        var most = new AtomicInteger();

        for (int i = 0; i < 20_000; i++) {
            pool.execute(() -> {
                most.accumulateAndGet(running.incrementAndGet(), Math::max);
                running.decrementAndGet();
            });
            if (i % 100 == 0) {
                pool.execute(pool::renewThreads);
            }
            if (i % 5_000 == 0) {
                awaitSubmitted(pool, 0);
            }
        }

        awaitSubmitted(pool, 0);
        assertThat(pool.getCompletedTaskCount()).isEqualTo(20_200);
        assertThat(most).hasValueLessThanOrEqualTo(2);
    }
}
