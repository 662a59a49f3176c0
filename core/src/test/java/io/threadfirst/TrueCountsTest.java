package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

/** The counts are true after every path, the failing ones too. */
class TrueCountsTest extends PoolTestBase {

    @Test
    void followTasksFromQueuedToFinished() {
        var pool = pool(0, 2, 5);
        List<Task> running = occupy(pool, 2);
        List<Task> queued = executeBlocking(pool, 3);
        assertCounts(pool, 2, 3, 0);

        running.forEach(Task::release);
        awaitSubmitted(pool, 3);
        assertCounts(pool, 2, 1, 2);

        queued.forEach(Task::release);
        awaitSubmitted(pool, 0);
        assertCounts(pool, 0, 0, 5);
    }

    @Test
    void afterRemove() {
        var pool = pool(0, 1, 5);
        Task running = occupy(pool, 1).get(0);
        List<Task> queued = executeBlocking(pool, 2);

        assertThat(pool.remove(queued.get(1))).isTrue();
        assertThat(pool.remove(queued.get(1))).isFalse();
        assertThat(pool.remove(running)).isFalse();
        assertThat(pool.remove(null)).isFalse();

        assertCounts(pool, 1, 1, 0);
    }

    @Test
    void afterPurge() {
        var pool = pool(0, 1, 5);
        occupy(pool, 1);
        var cancelled = new FutureTask<>(() -> 1);
        var kept = new FutureTask<>(() -> 2);
        pool.execute(cancelled);
        pool.execute(kept);
        cancelled.cancel(false);
        assertCounts(pool, 1, 2, 0);

        pool.purge();

        assertCounts(pool, 1, 1, 0);
        assertThat(pool.getQueue()).containsExactly(kept);
    }

    @Test
    void afterANullTask() {
        var pool = pool(0, 1, 5);

        assertThatNullPointerException().isThrownBy(() -> pool.execute(null));
        assertThatNullPointerException().isThrownBy(() -> pool.force(null));
        assertThatNullPointerException().isThrownBy(() -> pool.tryExecute(null));
        assertThatNullPointerException().isThrownBy(() -> pool.admit(null));

        assertCounts(pool, 0, 0, 0);
        assertThat(pool.getPoolSize()).isZero();
    }

    @Test
    void afterARejection() {
        var pool = pool(0, 1, 1);
        executeBlocking(pool, 2);

        assertThatThrownBy(() -> pool.execute(quick())).isInstanceOf(RejectedExecutionException.class);

        assertCounts(pool, 1, 1, 0);
    }

    @Test
    void afterShutdownNowAndALateTask() throws InterruptedException {
        var pool = pool(0, 2, 5);
        occupy(pool, 2);
        executeBlocking(pool, 3);

        pool.shutdownNow();
        assertThatThrownBy(() -> pool.execute(quick())).isInstanceOf(RejectedExecutionException.class);

        awaitTermination(pool);
        assertCounts(pool, 0, 0, 2);
    }

    private static void assertCounts(ThreadFirstExecutor pool, int active, int queued, long completed) {
        assertThat(pool.getActiveCount()).as("active").isEqualTo(active);
        assertThat(pool.getQueue().size()).as("queued").isEqualTo(queued);
        assertThat(pool.getSubmittedCount()).as("submitted").isEqualTo(active + queued);
        assertThat(pool.getCompletedTaskCount()).as("completed").isEqualTo(completed);
        assertThat(pool.getTaskCount()).as("all").isEqualTo(active + queued + completed);
    }
}
