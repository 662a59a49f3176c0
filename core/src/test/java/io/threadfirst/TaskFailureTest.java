package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A worker survives whatever a task does, and the next task does not notice. */
class TaskFailureTest extends PoolTestBase {
    private final Factory factory = new Factory();
    private final ThreadFirstExecutor pool = pool(builder(1, 1, 10).threadFactory(factory));

    @Test
    void anErrorIsReportedAndTheThreadGoesOn() {
        Thread thread = runOne(pool).awaitStart();
        var error = new StackOverflowError();

        pool.execute(() -> {
            throw error;
        });
        awaitSubmitted(pool, 0);

        assertThat(factory.reported).containsExactly(error);
        assertThat(runOne(pool).awaitStart()).isSameAs(thread);
        assertThat(pool.stats().failed()).isEqualTo(1);
    }

    @Test
    void aThrowingUncaughtExceptionHandlerIsLogged() {
        Thread thread = runOne(pool).awaitStart();
        var second = new IllegalStateException("the handler");
        thread.setUncaughtExceptionHandler((where, failure) -> {
            throw second;
        });

        pool.execute(() -> {
            throw new IllegalStateException("the task");
        });
        awaitSubmitted(pool, 0);

        eventually(() -> assertThat(log.causes("test: the uncaught-exception handler failed"))
                .containsExactly(second));
        assertThat(runOne(pool).awaitStart()).isSameAs(thread);
    }

    @Test
    void anInterruptFlagLeftSetDoesNotReachTheNextTask() {
        Task running = occupy(pool, 1).get(0);
        Task next = quick();
        pool.execute(() -> Thread.currentThread().interrupt());
        pool.execute(next);

        running.release();
        awaitSubmitted(pool, 0);

        assertThat(next.hasStarted()).isTrue();
        assertThat(next.wasInterrupted()).isFalse();
    }

    @Test
    void aRequestThatThrowsIsReportedAndNotShed() {
        var failure = new IllegalStateException("planned");

        pool.admit(Requests.of(
                () -> {
                    throw failure;
                },
                reason -> {}));
        awaitSubmitted(pool, 0);

        assertThat(factory.reported).containsExactly(failure);
        assertThat(pool.stats().shed()).isZero();
    }

    @Test
    void aThrowingShedCallbackIsLoggedAndTheOthersStillHear() {
        occupy(pool, 1);
        var failure = new IllegalStateException("planned");
        Task other = quick();
        pool.admit(Requests.of(() -> {}, reason -> {
            throw failure;
        }));
        pool.admit(other);

        pool.shutdownNow();

        assertThat(other.shedReason()).isEqualTo(ShedReason.SHUTDOWN);
        eventually(() -> assertThat(log.causes("test: a shed callback failed")).containsExactly(failure));
    }
}
