package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.Test;

class StatsTest extends PoolTestBase {
    private static final long MILLI = 1_000_000;

    private final FakeClock time = new FakeClock(-45_000 * MILLI);

    @Test
    void aSnapshotHasEveryFigureAndDoesNotChange() {
        var pool = pool(
                builder(1, 3, 2).threadFactory(new Factory()).rejectionPolicy(new ThreadPoolExecutor.DiscardPolicy()));
        Runnable throwing = () -> {
            throw new IllegalStateException("planned");
        };
        pool.execute(throwing);
        var failed = pool.submit(throwing);
        awaitSubmitted(pool, 0);
        List<Task> tasks = executeBlocking(pool, 6);
        pool.admit(quick());

        PoolStats stats = pool.stats();
        tasks.forEach(Task::release);
        awaitSubmitted(pool, 0);

        assertThat(failed).isDone();
        assertThat(stats)
                .hasToString("test: threads=3, busy=3, idle=0, peakThreads=3, backlog=2, completed=2, failed=2,"
                        + " rejected=1, shed=1");
        assertThat(List.of(stats.minThreads(), stats.maxThreads(), stats.queueCapacity()))
                .containsExactly(1, 3, 2);
        assertThat(stats.shed(ShedReason.QUEUE_FULL)).isEqualTo(1);
        assertThat(pool.stats().idle()).isEqualTo(3);
    }

    @Test
    void thePeakOutlivesItsThreads() {
        var pool = pool(builder(0, 5, 0).keepAlive(Duration.ZERO));

        occupy(pool, 5).forEach(Task::release);

        awaitThreads(pool, 0);
        assertThat(pool.stats().peakThreads()).isEqualTo(5);
    }

    @Test
    void thePeakDoesNotFallWhenAThreadLeavesBeforeTheNextArrives() {
        var arrivals = new Semaphore(1);
        var pool = pool(builder(0, 2, 0)
                .keepAlive(Duration.ZERO)
                .threadFactory(work -> new Thread(() -> {
                    arrivals.acquireUninterruptibly();
                    work.run();
                })));
        Task first = occupy(pool, 1).get(0);
        pool.execute(quick());
        assertThat(pool.stats().peakThreads()).isEqualTo(2);

        first.release();
        awaitThreads(pool, 1);
        int peak = pool.stats().peakThreads();
        arrivals.release();

        assertThat(peak).isEqualTo(2);
    }

    @Test
    void snapshotsTakenUnderLoadAreConsistent() throws Exception {
        var pool = pool(builder(0, 3, 10).keepAlive(Duration.ofNanos(50_000)));

        Threads.together(3, party -> {
            long completed = 0;
            for (int i = 0; i < 5_000; i++) {
                pool.getQueue().put(() -> {});
                PoolStats stats = pool.stats();
                assertThat(stats.busy()).isBetween(0, stats.threads());
                assertThat(stats.threads()).isLessThanOrEqualTo(3);
                assertThat(stats.backlog()).isBetween(0, 10);
                assertThat(stats.completed()).isGreaterThanOrEqualTo(completed);
                completed = stats.completed();
            }
        });
    }

    @Test
    void waitsAndRunTimesAreMeasuredApart() {
        var pool = pool(builder(0, 1, 5).clock(time));
        Task first = occupy(pool, 1).get(0);
        Task second = blocking();
        pool.admit(second);

        time.advanceMillis(300);
        first.release();
        second.awaitStart();
        time.advanceMillis(50);
        second.release();
        awaitSubmitted(pool, 0);

        PoolStats stats = pool.stats();
        assertThat(stats.queueWait().count()).isEqualTo(2);
        assertThat(stats.queueWait().total()).hasMillis(300);
        assertThat(stats.queueWait().p50()).isZero();
        assertThat(stats.runTime().total()).hasMillis(350);
        assertClose(stats.runTime().p50(), 50);
        assertClose(stats.runTime().max(), 300);
    }

    @Test
    void sampledTimingsStillStandForEveryTask() {
        var pool = pool(builder(0, 2, 500_000).clock(time));

        for (int i = 0; i < 500_000; i++) {
            pool.execute(() -> {});
        }

        awaitSubmitted(pool, 0);
        assertThat(pool.stats().runTime().count()).isCloseTo(500_000, withinPercentage(15));
    }

    private static void assertClose(Duration actual, long millis) {
        assertThat(actual.toNanos()).isCloseTo(millis * MILLI, withinPercentage(3.2));
    }
}
