package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.threadfirst.Factory.Fault;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Threads that cannot be made or started. */
class ThreadFailureTest extends PoolTestBase {
    private final Factory factory = new Factory();
    private final ThreadFirstExecutor pool =
            pool(builder(2, 4, 10).threadFactory(factory).clock(clock));

    @ParameterizedTest
    @EnumSource
    void withNoLiveWorkerATaskIsRejectedWithTheCauseAndNeverRuns(Fault fault) {
        factory.fault = fault;
        Task task = quick();
        Task request = quick();

        assertThatThrownBy(() -> pool.execute(task))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageStartingWith("test: task rejected because no thread could be started")
                .hasCauseInstanceOf(fault.cause);
        assertThatThrownBy(() -> pool.force(task)).hasCauseInstanceOf(fault.cause);
        pool.admit(request);

        assertThat(request.shedReason()).isEqualTo(ShedReason.NO_THREAD);
        assertThat(pool.getSubmittedCount()).isZero();
        assertThat(pool.getLargestPoolSize()).isZero();
        factory.fault = null;
        runOne(pool);
        assertThat(task.hasStarted()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void withALiveWorkerATaskWaitsForIt(Fault fault) {
        Task running = occupy(pool, 1).get(0);
        factory.fault = fault;
        Task task = quick();

        pool.execute(task);

        eventually(() -> assertThat(pool.getQueue()).containsExactly(task));
        running.release();
        assertThat(task.awaitStart()).isSameAs(running.awaitStart());
    }

    @Test
    void growthIsTriedAgainWithoutAnotherTask() {
        occupy(pool, 1);
        factory.fault = Fault.START_THROWS;
        List<Task> waiting = executeBlocking(pool, 3);
        clock.advanceMillis(1_000);
        awaitThreads(pool, 1);

        factory.fault = null;

        eventually(() -> {
            clock.advanceMillis(100);
            assertThat(waiting).allMatch(Task::hasStarted);
        });
    }

    @Test
    void repeatedFailuresAreLoggedAtALimitedRate() {
        factory.fault = Fault.THROWS;

        for (int second = 0; second < 15; second++) {
            assertThat(pool.tryExecute(quick())).isFalse();
            clock.advanceMillis(1_000);
        }

        assertThat(log.causes("test: could not start a thread"))
                .hasSize(2)
                .hasOnlyElementsOfType(SecurityException.class);
    }

    @Test
    void aFailedPrestartSaysSo() {
        factory.fault = Fault.RETURNS_NULL;

        assertThat(pool.prestartCoreThread()).isFalse();
        assertThat(pool.prestartAllCoreThreads()).isZero();
        assertThat(pool.getPoolSize()).isZero();
    }

    @Test
    void aThreadWhoseSuccessorCannotStartStays() {
        Thread thread = runOne(pool).awaitStart();
        factory.fault = Fault.START_THROWS;

        pool.renewThreads();

        eventually(() -> assertThat(log.lines("could not start a thread")).hasSize(1));
        assertThat(runOne(pool).awaitStart()).isSameAs(thread);
    }
}
