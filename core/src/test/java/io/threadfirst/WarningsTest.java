package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The log lines about shedding and saturation. */
class WarningsTest extends PoolTestBase {
    private final ThreadFirstExecutor pool = pool(builder(0, 3, 0).clock(clock));

    @Test
    void sheddingIsLoggedAtOnceAndThenSummedEveryTenSeconds() {
        occupy(pool, 3);
        pool.admit(quick());
        clock.advanceMillis(0);
        assertThat(log.lines("shed "))
                .containsExactly(
                        "test: shed 1 request (queue_full 1); threads 3 of 3, busy 3, queued 0 of 0, completed 0");

        for (int i = 0; i < 99; i++) {
            pool.admit(quick());
            clock.advanceMillis(100);
        }
        new RequestGate(pool, GateOptions.defaults()).recordShed(ShedReason.CONNECTION_LIMIT);
        assertThat(log.lines("shed ")).hasSize(1);

        clock.advanceMillis(60_000);
        assertThat(log.lines("shed "))
                .hasSize(2)
                .last()
                .asString()
                .startsWith("test: shed 100 requests (queue_full 99, connection_limit 1)");
    }

    @Test
    void sheddingThatWasNotLoggedYetIsLoggedAtTermination() {
        List<Task> running = occupy(pool, 3);
        pool.admit(quick());
        running.forEach(Task::release);

        pool.close();

        assertThat(log.lines("shed 1 request")).hasSize(1);
    }

    @Test
    void aSaturatedPoolSaysOnceAMinuteWhereItsWorkersAre() {
        Task elsewhere = blocking();
        pool.execute(() -> callTheBackend(elsewhere));
        elsewhere.awaitStart();
        occupy(pool, 2);
        eventually(() -> assertThat(threadsOf(pool)).allMatch(PoolTestBase::isWaiting));
        pool.admit(quick());

        clock.advanceMillis(59_000);

        assertThat(log.lines("saturated"))
                .singleElement()
                .asString()
                .startsWith("test: saturated (threads 3 of 3, busy 3")
                .containsSubsequence("2 of 3 in ", "CountDownLatch.await", "Task.run", "1 of 3 in ", "callTheBackend");
        clock.advanceMillis(3_000);
        assertThat(log.lines("saturated")).hasSize(2);
    }

    private static void callTheBackend(Task call) {
        call.run();
    }

    @Test
    void aMomentAtTheMaximumIsNotSaturation() {
        List<Task> running = occupy(pool, 3);
        pool.admit(quick());
        clock.advanceMillis(900);
        running.get(0).release();
        awaitSubmitted(pool, 2);

        clock.advanceMillis(120_000);

        assertThat(log.lines("saturated")).isEmpty();
    }

    @Test
    void aPoolThatIsFullyUsedButKeepsNothingWaitingIsQuiet() {
        for (int i = 0; i < 5; i++) {
            warm(pool, 3);
        }
        occupy(pool, 3);

        clock.advanceMillis(120_000);

        assertThat(log.lines("test: ")).isEmpty();
    }
}
