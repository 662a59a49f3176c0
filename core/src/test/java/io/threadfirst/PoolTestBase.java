package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.waiting.Eventually;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Makes pools, tasks and requests for a test, and checks the invariants on all of them when it ends. */
abstract class PoolTestBase {
    static final long PATIENCE_SECONDS = Eventually.PATIENCE.toSeconds();

    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    final FakeClock clock = new FakeClock();
    private final Queue<ThreadFirstExecutor> pools = new ConcurrentLinkedQueue<>();
    private final Queue<Task> tasks = new ConcurrentLinkedQueue<>();

    static PoolBuilder builder(int min, int max, int capacity) {
        return ThreadFirstExecutor.builder("test")
                .minThreads(min)
                .maxThreads(max)
                .queueCapacity(capacity);
    }

    final ThreadFirstExecutor pool(int min, int max, int capacity) {
        return pool(builder(min, max, capacity));
    }

    final ThreadFirstExecutor pool(PoolBuilder builder) {
        return checked(builder.build());
    }

    final <P extends ThreadFirstExecutor> P checked(P pool) {
        pools.add(pool);
        return pool;
    }

    /** Returns a task that holds its thread until it is released or interrupted. */
    final Task blocking() {
        Task task = new Task();
        tasks.add(task);
        return task;
    }

    final Task quick() {
        Task task = blocking();
        task.release();
        return task;
    }

    final List<Task> executeBlocking(ThreadFirstExecutor pool, int count) {
        List<Task> added = Stream.generate(this::blocking).limit(count).toList();
        added.forEach(pool::execute);
        return added;
    }

    /** Keeps {@code count} threads busy, and returns once they all are. */
    final List<Task> occupy(ThreadFirstExecutor pool, int count) {
        List<Task> running = executeBlocking(pool, count);
        running.forEach(Task::awaitStart);
        return running;
    }

    /** Leaves the pool with {@code count} idle threads. */
    final void warm(ThreadFirstExecutor pool, int count) {
        occupy(pool, count).forEach(Task::release);
        awaitParked(pool);
    }

    /** Runs a task, and returns once its thread is free again. */
    final Task runOne(ThreadFirstExecutor pool) {
        int before = pool.getSubmittedCount();
        Task task = quick();
        pool.execute(task);
        task.awaitStart();
        awaitSubmitted(pool, before);
        return task;
    }

    static void awaitSubmitted(ThreadFirstExecutor pool, int count) {
        eventually(() -> assertThat(pool.getSubmittedCount()).isEqualTo(count));
    }

    static void awaitThreads(ThreadFirstExecutor pool, int count) {
        eventually(() -> assertThat(pool.getPoolSize()).isEqualTo(count));
    }

    static void awaitParked(ThreadFirstExecutor pool) {
        awaitSubmitted(pool, 0);
        eventually(() -> assertThat(threadsOf(pool)).hasSize(pool.getPoolSize()).allMatch(PoolTestBase::isWaiting));
    }

    static boolean isWaiting(Thread thread) {
        Thread.State state = thread.getState();
        return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
    }

    static List<Thread> threadsOf(ThreadFirstExecutor pool) {
        return pool.engine.roster().threads();
    }

    static void awaitTermination(ThreadFirstExecutor pool) throws InterruptedException {
        assertThat(pool.awaitTermination(PATIENCE_SECONDS, SECONDS))
                .as("%s terminates", pool)
                .isTrue();
    }

    /** Checks the state in which the test left each pool, then lets everything finish and checks the end. */
    @AfterEach
    final void invariantsHold() throws InterruptedException {
        try {
            pools.forEach(pool -> eventually(() -> assertSettled(pool)));
            tasks.forEach(Task::release);
            for (ThreadFirstExecutor pool : pools) {
                assertEndsCleanly(pool);
            }
            tasks.forEach(
                    task -> assertThat(task.endings()).as("runs and sheds").isLessThanOrEqualTo(1));
        } finally {
            tasks.forEach(Task::release);
            pools.forEach(ThreadFirstExecutor::shutdownNow);
        }
    }

    /** Compares the counts with the tasks that are really stored and the threads that really exist. */
    static void assertSettled(ThreadFirstExecutor pool) {
        PoolStats stats = pool.stats();
        assertThat(pool.engine.backlog().unstarted()).as("stored in %s", pool).hasSize(stats.backlog());
        assertThat(threadsOf(pool)).as("threads of %s", pool).hasSize(stats.threads());
        if (stats.backlog() > pool.engine.ledger().held()) {
            assertThat(stats.threads()).as("threads beside a backlog").isGreaterThanOrEqualTo(stats.maxThreads());
        }
        if (stats.threads() > stats.maxThreads()) {
            assertThat(stats.idle()).as("idle threads above the maximum").isZero();
        }
    }

    private static void assertEndsCleanly(ThreadFirstExecutor pool) throws InterruptedException {
        awaitSubmitted(pool, 0);
        List<Thread> threads = threadsOf(pool);
        pool.shutdown();
        awaitTermination(pool);
        assertThat(pool.getPoolSize()).isZero();
        assertThat(pool.getSubmittedCount()).isZero();
        assertThat(pool.engine.backlog().unstarted()).isEmpty();
        eventually(() -> assertThat(threads).noneMatch(Thread::isAlive));
    }
}
