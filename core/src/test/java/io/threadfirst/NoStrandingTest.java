package io.threadfirst;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No task stays queued while a thread is idle or the pool is below its maximum. */
class NoStrandingTest extends PoolTestBase {

    @ParameterizedTest(name = "beside {0} blocked workers")
    @ValueSource(ints = {0, 1})
    void aTaskThatArrivesAsTheSpareThreadTimesOutStarts(int blocked) throws InterruptedException {
        var pool = pool(builder(0, blocked + 1, 10).keepAlive(Duration.ofNanos(100_000)));
        occupy(pool, blocked);
        var random = new Random(1);

        for (int round = 0; round < 2_000; round++) {
            var ran = new CountDownLatch(1);
            pool.execute(ran::countDown);
            assertThat(ran.await(PATIENCE_SECONDS, SECONDS))
                    .as("round %d on %s", round, pool)
                    .isTrue();
            LockSupport.parkNanos(random.nextInt(200_000));
        }
    }

    @Test
    void aBurstLargerThanTheIdleThreadsAllStarts() {
        for (int round = 0; round < 30; round++) {
            var pool = pool(4, 64, 100);
            warm(pool, 4);

            List<Task> burst = occupy(pool, 8);

            assertThat(pool.getPoolSize()).isEqualTo(8);
            burst.forEach(Task::release);
        }
    }

    /** Short tasks teach the pool to wake few workers at a time; the workers must then wake each other. */
    @Test
    void blockingTasksAllStartAfterARunOfShortOnes() {
        var pool = pool(32, 32, 10_000);
        warm(pool, 32);

        for (int round = 0; round < 10; round++) {
            for (int i = 0; i < 5_000; i++) {
                pool.execute(() -> {});
            }
            awaitParked(pool);
            warm(pool, 32);
        }

        assertThat(pool.getCompletedTaskCount()).isEqualTo(32 + 10 * 5_032);
    }

    /** In a stream of tiny tasks one worker takes them all and wakes nobody, until one of them blocks it. */
    @Test
    void tasksBehindOneThatBlocksInAStreamOfTinyOnesStart() {
        // On a clock that stands still, every task counts as tiny.
        var pool = pool(builder(3, 3, 10_000).clock(clock));
        warm(pool, 3);

        for (int round = 0; round < 200; round++) {
            for (int i = 0; i < 500; i++) {
                pool.execute(() -> {});
            }
            List<Task> blockers =
                    List.of(occupy(pool, 1).get(0), occupy(pool, 1).get(0));
            Task behind = quick();
            pool.execute(behind);
            behind.awaitStart();
            blockers.forEach(Task::release);
        }
    }

    @Test
    void aColdBurstFromManySubmittersAllStarts() throws Exception {
        var pool = pool(0, 120, 0);

        Threads.together(4, submitter -> occupy(pool, 30));

        assertThat(pool.getActiveCount()).isEqualTo(120);
    }
}
