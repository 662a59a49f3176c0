package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** No false rejection: exactly {@code maxThreads + queueCapacity} unfinished tasks fit. */
class ExactCapacityTest extends PoolTestBase {

    @Test
    void anIdlePoolAtFullSizeTakesMaxPlusCapacityAndNoMore() {
        var pool = pool(16, 16, 2);
        warm(pool, 16);

        for (int round = 0; round < 30; round++) {
            List<Task> accepted = executeBlocking(pool, 18);

            assertThatThrownBy(() -> pool.execute(quick())).isInstanceOf(RejectedExecutionException.class);
            accepted.forEach(Task::release);
            awaitSubmitted(pool, 0);
        }
    }

    @Test
    void aTaskOnItsWayToAnIdleThreadIsNotInTheQueue() {
        var pool = pool(16, 16, 2);
        warm(pool, 16);

        for (int i = 0; i < 16; i++) {
            pool.execute(blocking());

            assertThat(pool.getQueue().size()).isZero();
            assertThat(pool.getQueue().toArray()).isEmpty();
            assertThat(pool.getQueue().poll()).isNull();
            assertThat(pool.getQueue().remainingCapacity()).isEqualTo(2);
        }
    }

    @Test
    void racingSubmittersFillThePoolExactly() throws Exception {
        for (int round = 0; round < 20; round++) {
            var rejected = new AtomicInteger();
            var pool = pool(builder(0, 6, 5).rejectionPolicy((task, executor) -> rejected.incrementAndGet()));

            Threads.together(4, submitter -> executeBlocking(pool, 5));

            assertThat(rejected).hasValue(20 - 11);
            assertThat(pool.getPoolSize()).isEqualTo(6);
            assertThat(pool.getQueue()).hasSize(5);
        }
    }

    @Test
    void anUnboundedQueueNeverCallsThePolicyInARaceNearTheMaximum() throws Exception {
        var rejected = new AtomicInteger();
        for (int round = 0; round < 50; round++) {
            var pool = pool(
                    builder(0, 3, Integer.MAX_VALUE).rejectionPolicy((task, executor) -> rejected.incrementAndGet()));

            Threads.together(4, submitter -> executeBlocking(pool, 2));

            assertThat(pool.getSubmittedCount()).isEqualTo(8);
        }
        assertThat(rejected).hasValue(0);
    }

    /** A task is unfinished for a moment after it gives its permit back, so each thread needs one spare slot. */
    @Test
    void aSubmitterThatStaysWithinTheCapacityIsNeverRejected() throws Exception {
        var pool = pool(0, 4, 8);
        var permits = new Semaphore(8);

        Threads.together(3, submitter -> {
            for (int i = 0; i < 20_000; i++) {
                permits.acquire();
                pool.execute(permits::release);
            }
        });

        awaitSubmitted(pool, 0);
        assertThat(pool.getCompletedTaskCount()).isEqualTo(60_000);
    }
}
