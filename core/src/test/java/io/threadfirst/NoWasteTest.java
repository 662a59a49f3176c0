package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No thread is added while one is idle, and the surplus expires after a spike, never below the minimum. */
class NoWasteTest extends PoolTestBase {

    @Test
    void oneTaskAtATimeAddsNoThreadAfterASpike() {
        var pool = pool(0, 100, 100);
        warm(pool, 30);

        for (int i = 0; i < 100; i++) {
            runOne(pool);
        }

        assertThat(pool.getLargestPoolSize()).isEqualTo(30);
    }

    @Test
    void anIdleThreadIsUsedEvenBelowTheMinimum() {
        var pool = pool(10, 10, 0);

        for (int i = 0; i < 20; i++) {
            runOne(pool);
        }

        assertThat(pool.getLargestPoolSize()).isEqualTo(1);
    }

    @Test
    void theMostRecentlyIdleThreadGoesFirst() {
        var pool = pool(builder(0, 4, 0).clock(clock));
        List<Task> running = occupy(pool, 4);
        for (int i = 0; i < 4; i++) {
            Thread thread = running.get(i).awaitStart();
            running.get(i).release();
            awaitSubmitted(pool, 3 - i);
            eventually(() -> assertThat(thread).matches(PoolTestBase::isWaiting));
        }

        for (int i = 3; i >= 0; i--) {
            assertThat(occupy(pool, 1).get(0).awaitStart())
                    .isSameAs(running.get(i).awaitStart());
        }
    }

    @Test
    void theSurplusExpiresOneKeepAliveAfterASpikeEvenUnderATrickle() {
        var pool = pool(builder(2, 10, 0).keepAlive(Duration.ofMillis(200)).clock(clock));
        warm(pool, 10);

        for (int millis = 0; millis < 200; millis += 5) {
            assertThat(pool.getPoolSize()).isEqualTo(10);
            runOne(pool);
            awaitParked(pool);
            clock.advanceMillis(5);
        }

        awaitThreads(pool, 2);
    }

    @Test
    void threadsThatExpireTogetherLeaveTheMinimum() {
        for (int round = 0; round < 20; round++) {
            var time = new FakeClock();
            var pool = pool(builder(3, 6, 0).keepAlive(Duration.ofMillis(1)).clock(time));
            warm(pool, 6);

            time.advanceMillis(1);

            eventually(() -> assertThat(threadsOf(pool))
                    .hasSize(3)
                    .allMatch(thread -> thread.getState() == Thread.State.WAITING));
            assertThat(pool.getPoolSize()).isEqualTo(3);
        }
    }

    @Test
    void withNoMinimumAndNoKeepAliveAnIdlePoolHasNoThreadToUseTheCpu() {
        var pool = pool(builder(0, 4, 0).keepAlive(Duration.ZERO));

        Thread thread = runOne(pool).awaitStart();

        eventually(() -> assertThat(thread.isAlive()).isFalse());
        assertThat(pool.getPoolSize()).isZero();
    }

    @ParameterizedTest(name = "interrupted: {0}")
    @ValueSource(booleans = {false, true})
    void anIdleThreadAtTheMinimumSleepsWithoutATimeout(boolean interrupted) {
        var pool = pool(builder(1, 4, 0).keepAlive(Duration.ZERO));
        Thread thread = runOne(pool).awaitStart();
        if (interrupted) {
            thread.interrupt();
        }

        eventually(() -> {
            long before = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
            thread.join(50);
            assertThat(ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
                    .isEqualTo(before);
            assertThat(thread.getState()).isEqualTo(Thread.State.WAITING);
        });
    }
}
