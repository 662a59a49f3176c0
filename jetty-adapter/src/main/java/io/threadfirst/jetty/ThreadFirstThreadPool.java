package io.threadfirst.jetty;

import io.threadfirst.BusyThreads;
import io.threadfirst.ThreadFirstExecutor;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ThreadPoolBudget;
import org.jspecify.annotations.Nullable;

/**
 * Jetty's view of the pool. It is a {@link QueuedThreadPool} by type, because only that gets the server's stop timeout
 * and all of Micrometer's gauges; the superclass never gets a job or a thread.
 */
final class ThreadFirstThreadPool extends QueuedThreadPool {
    private final ThreadFirstExecutor pool;
    /** False while the superclass's constructor calls the setters, which must not reach the pool. */
    private final boolean constructed;

    private volatile @Nullable Lanes lanes;

    ThreadFirstThreadPool(ThreadFirstExecutor pool) {
        super(1, 0, 0, 0, new LinkedBlockingQueue<>(), null);
        this.pool = pool;
        this.constructed = true;
        setName(pool.getName());
        // Jetty's default of 1 would call a pool of one thread low while it is idle.
        setLowThreadsThreshold(0);
        setThreadPoolBudget(new LaneBudget());
    }

    /** Returns the lanes, if this is running on {@code candidate}. */
    @Nullable
    Lanes lanesOn(ThreadFirstExecutor candidate) {
        return candidate == pool ? lanes : null;
    }

    @Override
    protected void doStart() throws Exception {
        Lanes fresh = new Lanes(pool, isDaemon(), getThreadsPriority());
        fresh.io.makeRoomFor(getLeasedThreads());
        lanes = fresh;
        super.doStart();
    }

    @Override
    protected void doStop() throws Exception {
        Lanes running = lanes;
        if (running != null) {
            running.stop(getStopTimeout());
            lanes = null;
        }
        super.doStop();
    }

    @Override
    public void join() throws InterruptedException {
        // The superclass would spin for as long as a stop takes.
        Lanes running = lanes;
        if (running != null) {
            running.awaitStop();
        }
        super.join();
    }

    @Override
    public void execute(Runnable job) {
        Objects.requireNonNull(job, "job");
        Lanes running = lanes;
        if (running == null) {
            throw new RejectedExecutionException(pool.getName() + ": the server's thread pool is not running");
        }
        if (!NextRead.intercept(job)) {
            running.execute(job);
        }
    }

    @Override
    public boolean tryExecute(Runnable job) {
        Lanes running = lanes;
        return running != null && running.tryExecute(job);
    }

    @Override
    public int getThreads() {
        return pool.getPoolSize();
    }

    @Override
    public int getBusyThreads() {
        return pool.getActiveCount();
    }

    @Override
    public int getUtilizedThreads() {
        return getBusyThreads();
    }

    @Override
    public int getIdleThreads() {
        return pool.stats().idle();
    }

    @Override
    public int getQueueSize() {
        return pool.getQueue().size();
    }

    @Override
    public double getUtilizationRate() {
        return (double) getBusyThreads() / getMaxThreads();
    }

    @Override
    @SuppressWarnings("removal") // 12.1 deprecates it, but the MBean shows it, and would subtract the leases
    public int getMaxAvailableThreads() {
        return getMaxThreads();
    }

    @Override
    public boolean isLowOnThreads() {
        Lanes running = lanes;
        return getMaxThreads() - pool.getSubmittedCount() <= getLowThreadsThreshold()
                || (running != null && running.isSideLaneFull());
    }

    @Override
    public int getMinThreads() {
        return constructed ? pool.getCorePoolSize() : 0;
    }

    /** As in Jetty's own pool, the other limit gives way. */
    @Override
    public void setMinThreads(int minThreads) {
        if (constructed) {
            pool.reconfigure(limits -> limits.minThreads(minThreads).maxThreads(Math.max(minThreads, getMaxThreads())));
        }
    }

    @Override
    public int getMaxThreads() {
        return constructed ? pool.getMaximumPoolSize() : 1;
    }

    @Override
    public void setMaxThreads(int maxThreads) {
        if (constructed) {
            pool.reconfigure(limits -> limits.maxThreads(maxThreads).minThreads(Math.min(maxThreads, getMinThreads())));
        }
    }

    @Override
    public int getIdleTimeout() {
        return (int) Math.min(Integer.MAX_VALUE, pool.getKeepAliveTime(TimeUnit.MILLISECONDS));
    }

    /** To Jetty, zero or less means that threads stay for ever. */
    @Override
    public void setIdleTimeout(int millis) {
        if (constructed) {
            pool.reconfigure(limits ->
                    limits.keepAlive(millis > 0 ? Duration.ofMillis(millis) : Duration.ofNanos(Long.MAX_VALUE)));
        }
    }

    @Override
    public boolean interruptThread(long id) {
        return busyThreads()
                .anyMatch(busy -> busy.threads().stream()
                        .anyMatch(thread -> ThreadDumps.id(thread) == id && busy.interrupt(thread)));
    }

    @Override
    public @Nullable String dumpThread(long id) {
        return busyThreads()
                .flatMap(busy -> busy.threads().stream())
                .filter(thread -> ThreadDumps.id(thread) == id)
                .map(thread -> ThreadDumps.describe(thread, true).dump())
                .findAny()
                .orElse(null);
    }

    private Stream<BusyThreads<Runnable>> busyThreads() {
        Lanes running = lanes;
        return running == null ? Stream.empty() : running.busyThreads();
    }

    @Override
    public void dump(Appendable out, String indent) throws IOException {
        Lanes running = lanes;
        if (running == null) {
            dumpObjects(out, indent, pool);
        } else {
            dumpObjects(
                    out,
                    indent,
                    pool,
                    running.io.executor,
                    running.side,
                    ThreadDumps.of("jobs", running.jobs.busy, isDetailedDump()));
        }
    }

    @Override
    public String toString() {
        return "ThreadFirstThreadPool[%s]@%x{%s}".formatted(getName(), hashCode(), getState());
    }

    /** Leases are met by the I/O lane, so even a pool of one thread affords any number of selectors. */
    private final class LaneBudget extends ThreadPoolBudget {
        LaneBudget() {
            super(ThreadFirstThreadPool.this);
        }

        @Override
        public synchronized boolean check(int maxThreads) {
            Lanes running = lanes;
            if (running != null) {
                running.io.makeRoomFor(getLeasedThreads());
            }
            return true;
        }
    }
}
