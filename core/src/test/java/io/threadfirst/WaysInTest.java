package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.Test;

/** Plain tasks, forced tasks and requests. */
class WaysInTest extends PoolTestBase {

    @Test
    void everyWayInGrowsThePoolBeforeQueueing() {
        var pool = pool(0, 4, 10);
        List<Task> all = List.of(blocking(), blocking(), blocking(), blocking());

        pool.execute(all.get(0));
        pool.force(all.get(1));
        pool.admit(all.get(2));
        assertThat(pool.tryExecute(all.get(3))).isTrue();

        all.forEach(Task::awaitStart);
        assertThat(pool.getPoolSize()).isEqualTo(4);
    }

    @Test
    void aFullPoolRejectsATaskShedsARequestAndQueuesAForcedTask() {
        var pool = pool(0, 1, 1);
        List<Task> fitting = executeBlocking(pool, 2);
        Task request = quick();
        Task forced = quick();

        assertThatThrownBy(() -> pool.execute(quick())).isInstanceOf(RejectedExecutionException.class);
        Ticket ticket = pool.admit(request);
        pool.force(forced);

        assertThat(request.shedReason()).isEqualTo(ShedReason.QUEUE_FULL);
        assertThat(ticket.withdraw()).isFalse();
        assertThat(pool.getQueue()).hasSize(2);
        assertThat(pool.getQueue().remainingCapacity()).isZero();
        fitting.forEach(Task::release);
        forced.awaitStart();
        assertThat(pool.getLargestPoolSize()).isEqualTo(1);
    }

    @Test
    void theWaysInShareOneOrderOfArrival() {
        var pool = pool(0, 1, 20);
        Task running = occupy(pool, 1).get(0);
        List<Task> queued = List.of(blocking(), blocking(), blocking(), blocking(), blocking());
        pool.admit(queued.get(0));
        pool.execute(queued.get(1));
        pool.admit(queued.get(2));
        pool.admit(queued.get(3));
        pool.force(queued.get(4));

        for (Task next : queued) {
            assertThat(next.hasStarted()).isFalse();
            running.release();
            next.awaitStart();
            running = next;
        }
    }

    @Test
    void onlyRequestsExpire() {
        var pool = pool(builder(0, 1, 10).maxQueueWait(Duration.ofSeconds(1)).clock(clock));
        Task running = occupy(pool, 1).get(0);
        Task plain = quick();
        Task forced = quick();
        Task request = quick();
        pool.execute(plain);
        pool.force(forced);
        pool.admit(request);

        clock.advanceMillis(5_000);

        assertThat(request.shedReason()).isEqualTo(ShedReason.EXPIRED);
        assertThat(pool.getQueue()).containsExactly(plain, forced);
        running.release();
        plain.awaitStart();
        forced.awaitStart();
    }

    @Test
    void tryExecuteNeitherQueuesNorCallsThePolicy() {
        var pool = pool(builder(0, 1, 10).rejectionPolicy(new ThreadPoolExecutor.CallerRunsPolicy()));
        occupy(pool, 1);
        Task task = quick();

        assertThat(pool.tryExecute(task)).isFalse();

        assertThat(task.hasStarted()).isFalse();
        assertThat(pool.getQueue()).isEmpty();
        assertThat(pool.stats().rejected()).isZero();
    }

    @Test
    void everyWayInIsClosedAfterShutdown() {
        var pool = pool(0, 1, 10);
        Task request = quick();
        pool.shutdown();

        assertThatThrownBy(() -> pool.execute(quick())).isInstanceOf(RejectedExecutionException.class);
        assertThatThrownBy(() -> pool.force(quick())).isInstanceOf(RejectedExecutionException.class);
        assertThat(pool.tryExecute(quick())).isFalse();
        pool.admit(request);

        assertThat(request.shedReason()).isEqualTo(ShedReason.SHUTDOWN);
    }

    @Test
    void aWithdrawnRequestFreesItsSlotAndHearsNothing() {
        var pool = pool(0, 1, 1);
        Task running = blocking();
        Ticket started = pool.admit(running);
        running.awaitStart();
        Task request = quick();
        Ticket waiting = pool.admit(request);

        assertThat(started.withdraw()).isFalse();
        assertThat(waiting.withdraw()).isTrue();
        assertThat(waiting.withdraw()).isFalse();

        assertThat(pool.getQueue().remainingCapacity()).isEqualTo(1);
        running.release();
        awaitSubmitted(pool, 0);
        assertThat(request.endings()).isZero();
        assertThat(pool.stats().shed()).isZero();
    }
}
