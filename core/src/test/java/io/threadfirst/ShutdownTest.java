package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ShutdownTest extends PoolTestBase {

    @Test
    void anUnusedPoolTerminatesAtOnce() throws InterruptedException {
        var pool = pool(5, 10, 5);
        assertThat(pool.isShutdown()).isFalse();
        assertThat(pool.awaitTermination(0, SECONDS)).isFalse();

        pool.shutdown();

        assertThat(pool.isTerminated()).isTrue();
        assertThat(pool.isTerminating()).isFalse();
        assertThat(pool.shutdownNow()).isEmpty();
        assertThat(pool.prestartAllCoreThreads()).isZero();
    }

    @Test
    void shutdownFinishesAcceptedWorkWithoutInterrupts() throws InterruptedException {
        var pool = pool(2, 2, 5);
        List<Task> running = occupy(pool, 2);
        List<Task> queued = List.of(quick(), quick());
        pool.execute(queued.get(0));
        pool.admit(queued.get(1));

        pool.shutdown();

        assertThat(pool.isTerminating()).isTrue();
        assertThat(pool.awaitTermination(10, MILLISECONDS)).isFalse();
        running.forEach(Task::release);
        awaitTermination(pool);
        assertThat(running).noneMatch(Task::wasInterrupted);
        assertThat(queued).allMatch(Task::hasStarted).noneMatch(Task::wasInterrupted);
    }

    @Test
    void idleThreadsLeaveAtShutdownWhileOthersWork() {
        var pool = pool(4, 4, 5);
        warm(pool, 4);
        occupy(pool, 1);

        pool.shutdown();

        awaitThreads(pool, 1);
    }

    @Test
    void aWaitingRequestStillExpiresAfterShutdown() {
        var pool = pool(builder(0, 1, 5).clock(clock));
        occupy(pool, 1);
        Task request = quick();
        pool.admit(request);

        pool.shutdown();
        clock.advance(pool.getMaxQueueWait());

        assertThat(request.shedReason()).isEqualTo(ShedReason.EXPIRED);
    }

    @Test
    void shutdownNowInterruptsHandsBackTasksInOrderAndShedsRequests() throws InterruptedException {
        var pool = pool(0, 2, 5);
        List<Task> running = occupy(pool, 2);
        Task plain = quick();
        Task request = quick();
        Task forced = quick();
        pool.execute(plain);
        pool.admit(request);
        Future<?> future = pool.submit(quick());
        pool.force(forced);

        assertThat(pool.shutdownNow()).containsExactly(plain, (Runnable) future, forced);

        awaitTermination(pool);
        assertThat(running).allMatch(Task::wasInterrupted);
        assertThat(request.shedReason()).isEqualTo(ShedReason.SHUTDOWN);
        assertThat(List.of(plain, request, forced)).noneMatch(Task::hasStarted);
        assertThat(future).isNotDone();
    }

    @Test
    void shutdownNowReachesTasksThatAreStillOnTheirWayToAThread() throws InterruptedException {
        for (int round = 0; round < 50; round++) {
            var pool = pool(0, 8, 0);
            List<Task> accepted = executeBlocking(pool, 8);

            List<Runnable> handedBack = pool.shutdownNow();

            awaitTermination(pool);
            assertThat(accepted).allMatch(task -> task.wasInterrupted() != handedBack.contains(task));
        }
    }

    @Test
    void awaitTerminationIsInterruptible() {
        var pool = pool(0, 1, 0);
        var call = Threads.blockedIn(() -> pool.awaitTermination(Long.MAX_VALUE, SECONDS));

        call.interrupt();

        assertThatThrownBy(call::result).hasCauseInstanceOf(InterruptedException.class);
    }

    @Test
    void tryWithResourcesWaitsForTheWork() {
        var done = new AtomicInteger();
        var pool = pool(0, 2, 100);

        try (pool) {
            for (int i = 0; i < 100; i++) {
                pool.execute(done::incrementAndGet);
            }
        }

        assertThat(pool.isTerminated()).isTrue();
        assertThat(done).hasValue(100);
    }

    @Test
    void anInterruptedCloseStopsTheWorkAndKeepsTheInterrupt() {
        var pool = pool(0, 1, 5);
        Task running = occupy(pool, 1).get(0);

        Thread.currentThread().interrupt();
        pool.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(pool.isTerminated()).isTrue();
        assertThat(running.wasInterrupted()).isTrue();
    }

    @Test
    void closeReturnsOnOneOfThePoolsOwnThreads() throws Exception {
        var pool = pool(0, 2, 5);

        pool.submit(pool::close).get(PATIENCE_SECONDS, SECONDS);

        awaitTermination(pool);
    }

    @Test
    void closeReturnsInAThreadExitHook() throws Exception {
        var pool = pool(0, 2, 5);
        pool.addThreadExitHook(pool::close);
        runOne(pool);

        pool.shutdown();

        awaitTermination(pool);
    }

    @Test
    void closeReturnsInTheTerminatedHook() throws Exception {
        var closed = new CountDownLatch(1);
        var pool = checked(new ThreadFirstExecutor(builder(1, 1, 0)) {
            @Override
            protected void terminated() {
                close();
                closed.countDown();
            }
        });
        runOne(pool);

        pool.shutdown();

        assertThat(closed.await(PATIENCE_SECONDS, SECONDS)).isTrue();
    }

    @Test
    void theTimerThreadEndsWithThePool() {
        var pool = pool(ThreadFirstExecutor.builder("timed"));
        pool.admit(quick());

        pool.close();

        eventually(() -> assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().contains("timed")));
    }

    @Test
    void toStringGivesTheStateAndTheFigures() throws InterruptedException {
        var pool = pool(0, 1, 5);
        executeBlocking(pool, 2);
        assertThat(pool)
                .hasToString("ThreadFirstExecutor[test, running, threads 1 of 1, busy 1, queued 1 of 5, completed 0]");

        pool.shutdown();
        assertThat(pool.toString()).contains("shutting down");

        pool.shutdownNow();
        awaitTermination(pool);
        assertThat(pool.toString()).contains("terminated");
    }
}
