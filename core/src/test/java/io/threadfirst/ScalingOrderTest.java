package io.threadfirst;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Order: an idle thread, else a new thread, else the queue, else rejection. */
class ScalingOrderTest extends PoolTestBase {

    @Test
    void growsToTheMaximumBeforeItQueues() {
        Readings readings = fill(checked(new ThreadFirstExecutor(5, 10, 30, SECONDS, new TaskQueue(5))));

        assertThat(readings.threads).containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 10, 10);
        assertThat(readings.queued).containsExactly(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5);
    }

    @Test
    void theJdkPoolQueuesBeforeItGrows() {
        var jdk = new ThreadPoolExecutor(5, 10, 30, SECONDS, new LinkedBlockingQueue<>(5));
        try {
            Readings readings = fill(jdk);

            assertThat(readings.threads).containsExactly(1, 2, 3, 4, 5, 5, 5, 5, 5, 5, 6, 7, 8, 9, 10);
            assertThat(readings.queued).containsExactly(0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 5, 5, 5, 5, 5);
        } finally {
            jdk.shutdownNow();
        }
    }

    private record Readings(List<Integer> threads, List<Integer> queued) {}

    /** Reads the pool after each of fifteen slow tasks, and sees the sixteenth rejected. */
    private Readings fill(ThreadPoolExecutor pool) {
        var readings = new Readings(new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < 15; i++) {
            pool.execute(blocking());
            readings.threads.add(pool.getPoolSize());
            readings.queued.add(pool.getQueue().size());
        }
        assertThatThrownBy(() -> pool.execute(blocking())).isInstanceOf(RejectedExecutionException.class);
        return readings;
    }

    @Test
    void startsWithNoThread() {
        assertThat(pool(5, 10, 5).getPoolSize()).isZero();
    }

    @Test
    void growsEvenWithAnUnboundedQueue() {
        var pool = checked(new ThreadFirstExecutor(1, 20, 30, SECONDS, new TaskQueue()));

        occupy(pool, 20);
        executeBlocking(pool, 3);

        assertThat(pool.getPoolSize()).isEqualTo(20);
        assertThat(pool.getQueue()).hasSize(3);
    }

    @Test
    void anUnboundedMaximumAndQueueDoNotOverflow() {
        var pool = pool(0, Integer.MAX_VALUE, Integer.MAX_VALUE);

        occupy(pool, 5);

        assertThat(pool.getPoolSize()).isEqualTo(5);
        assertThat(pool.getMaximumPoolSize()).isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void aCapacityOfZeroHandsOffOrRefuses() {
        var pool = pool(0, 2, 0);
        List<Task> running = occupy(pool, 2);
        assertThatThrownBy(() -> pool.execute(quick())).isInstanceOf(RejectedExecutionException.class);

        running.get(0).release();
        awaitSubmitted(pool, 1);

        assertThat(runOne(pool).awaitStart()).isSameAs(running.get(0).awaitStart());
    }

    @Test
    void queuedTasksStartInOrder() {
        var pool = pool(1, 1, 1_000);
        Task first = occupy(pool, 1).get(0);
        List<Integer> order = new CopyOnWriteArrayList<>();
        IntStream.range(0, 1_000).forEach(i -> pool.execute(() -> order.add(i)));

        first.release();
        awaitSubmitted(pool, 0);

        assertThat(order).hasSize(1_000).isSorted();
    }
}
