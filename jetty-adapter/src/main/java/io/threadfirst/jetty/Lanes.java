package io.threadfirst.jetty;

import io.threadfirst.BusyThreads;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.internal.time.PoolClocks;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eclipse.jetty.util.thread.ExecutionStrategy;

/**
 * Decides where each of Jetty's jobs runs, from one start to its stop.
 *
 * <ul>
 *   <li>The I/O lane accepts, selects, reads requests for the gate and closes, so that no amount of application work
 *       stalls a new connection or a health check.
 *   <li>Every other job may be application code. Without a gate it runs on the pool. With one it runs on the side lane,
 *       so that the pool holds requests only and a started exchange never waits behind new ones.
 * </ul>
 */
final class Lanes {
    /** What Jetty's own pool allows by default. A job beyond it waits; none is refused. */
    static final int LANE_THREADS = 200;

    private static final Duration KEEP_ALIVE = Duration.ofSeconds(15);

    final IoLane io;
    final ThreadFirstExecutor side;
    final AcceptedJobs jobs = new AcceptedJobs();

    private final ThreadFirstExecutor pool;
    private final List<BusyThreads<Runnable>> gates = new CopyOnWriteArrayList<>();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile boolean gated;
    private volatile boolean allGated;

    Lanes(ThreadFirstExecutor pool, boolean daemon, int priority) {
        this.pool = pool;
        // The watcher needs one thread. With no more, its pool would warn that it is saturated.
        this.io = new IoLane(
                lane("-jetty-io", 1, daemon, priority),
                lane("-jetty-watch", 2, daemon, priority),
                jobs,
                PoolClocks.getClock(pool));
        this.side = lane("-jetty-side", Math.max(LANE_THREADS, pool.getMaximumPoolSize()), daemon, priority);
    }

    private ThreadFirstExecutor lane(String suffix, int maxThreads, boolean daemon, int priority) {
        return ThreadFirstExecutor.builder(pool.getName() + suffix)
                .minThreads(0)
                .maxThreads(maxThreads)
                .keepAlive(KEEP_ALIVE)
                .daemon(daemon)
                .threadPriority(priority)
                .build();
    }

    void addGate(BusyThreads<Runnable> handlers, boolean outermost) {
        gates.add(handlers);
        allGated = outermost;
        gated = true;
    }

    /** Jobs stay on the side lane: the server may be stopping, and its last jobs must not wait in a shared pool. */
    void removeGate(BusyThreads<Runnable> handlers) {
        gates.remove(handlers);
        allGated = false;
    }

    Stream<BusyThreads<Runnable>> busyThreads() {
        return Stream.concat(Stream.of(jobs.busy), gates.stream());
    }

    void execute(Runnable job) {
        if (JobKinds.isIo(job) || (takesReads() && JobKinds.readsRequest(job))) {
            io.execute(job);
        } else {
            // A failure may be what frees a blocked worker, so it must not wait for one.
            jobs.force(gated || JobKinds.reportsFailure(job) ? side : pool, job);
        }
    }

    /** Reading goes on into the handlers outside the gate, which belong on the side lane for as long as it has room. */
    private boolean takesReads() {
        return allGated || (gated && isSideLaneFull());
    }

    /**
     * A selector asks for a thread to take over the selecting, so that it can run a blocking job itself. Saying no makes
     * it hand that job to {@link #execute}, which keeps application code off the I/O lane, and costs no more wake-ups.
     * Other callers bring word of a failure or a timeout, which may be what frees a blocked worker.
     */
    boolean tryExecute(Runnable job) {
        return !(job instanceof ExecutionStrategy) && jobs.tryExecute(side, job);
    }

    boolean isSideLaneFull() {
        return side.getSubmittedCount() >= side.getMaximumPoolSize();
    }

    void stop(long timeoutMillis) {
        long start = System.nanoTime();
        jobs.stop(pool.getName(), timeoutMillis, List.of(io.executor, side, pool));
        List<ThreadFirstExecutor> owned = List.of(io.executor, io.watcher, side);
        owned.forEach(ThreadFirstExecutor::shutdown);
        try {
            for (ThreadFirstExecutor lane : owned) {
                if (!lane.isWorkerThread()) {
                    long left = TimeUnit.MILLISECONDS.toNanos(timeoutMillis) - (System.nanoTime() - start);
                    lane.awaitTermination(left, TimeUnit.NANOSECONDS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            stopped.countDown();
        }
    }

    void awaitStop() throws InterruptedException {
        stopped.await();
    }
}
