package io.threadfirst.jetty;

import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.internal.time.Clock;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The lane for Jetty's I/O jobs. They are brief, so a few threads get through a burst of them as fast as hundreds would.
 * But a listener, a customizer or a request log can block in one, so while jobs wait, a watcher makes up for that.
 */
final class IoLane {
    private static final int USUAL_THREADS =
            Math.max(4, Math.min(32, Runtime.getRuntime().availableProcessors()));
    private static final long LOOK_MILLIS = 10;
    /** How long the lane must complete no job before its threads count as blocked. */
    private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    final ThreadFirstExecutor executor;
    final ThreadFirstExecutor watcher;

    private final AcceptedJobs jobs;
    private final Clock clock;
    private final AtomicBoolean watched = new AtomicBoolean();
    private int leased;
    private int threads = USUAL_THREADS;

    IoLane(ThreadFirstExecutor executor, ThreadFirstExecutor watcher, AcceptedJobs jobs, Clock clock) {
        this.executor = executor;
        this.watcher = watcher;
        this.jobs = jobs;
        this.clock = clock;
    }

    /** Acceptors and selectors never give their threads back, so those come on top of the lane's limit. */
    synchronized void makeRoomFor(int leasedThreads) {
        leased = leasedThreads;
        executor.setMaximumPoolSize(leased + threads);
    }

    void execute(Runnable job) {
        jobs.force(executor, job);
        if (hasBacklog() && !watched.get() && watched.compareAndSet(false, true)) {
            try {
                watcher.force(this::watch);
            } catch (RejectedExecutionException stopped) {
                watched.set(false);
            }
        }
    }

    private boolean hasBacklog() {
        return executor.getSubmittedCount() > executor.getMaximumPoolSize();
    }

    private void watch() {
        try {
            do {
                watchBacklog();
                watched.set(false);
                // A job that came just now found the lane watched.
            } while (hasBacklog() && !watcher.isShutdown() && watched.compareAndSet(false, true));
        } catch (InterruptedException e) {
            watched.set(false);
            Thread.currentThread().interrupt();
        }
    }

    private void watchBacklog() throws InterruptedException {
        long completed = executor.getCompletedTaskCount();
        long roundStart = clock.nanoTime();
        while (true) {
            TimeUnit.MILLISECONDS.sleep(LOOK_MILLIS);
            if (!hasBacklog() || watcher.isShutdown()) {
                return;
            }
            int parked = parkedThreads();
            long now = clock.nanoTime();
            if (now - roundStart < ROUND_NANOS) {
                resize(parked, 0);
                continue;
            }
            roundStart = now;
            // A thread that is blocked on a socket, a file or a lock does not count as parked, so go by what gets done.
            long before = completed;
            completed = executor.getCompletedTaskCount();
            resize(parked, completed == before ? jobThreads() : 1);
        }
    }

    private int parkedThreads() {
        return (int) jobs.busy.threads().stream()
                .filter(thread -> thread.getName().startsWith(executor.getName()))
                .filter(IoLane::isParked)
                .count();
    }

    /** Not on a lock: while a holder of one of Jetty's is preempted, every thread that is added parks behind it too. */
    private static boolean isParked(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        Thread.State state = thread.getState();
        return (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING)
                && (blocker == null || blocker.getClass().getNestHost() != ReentrantLock.class);
    }

    private synchronized int jobThreads() {
        return executor.getPoolSize() - leased;
    }

    private synchronized void resize(int parked, int more) {
        int wanted = Math.max(USUAL_THREADS + 2 * parked, jobThreads() + more);
        threads = Math.min(Lanes.LANE_THREADS, wanted);
        executor.setMaximumPoolSize(leased + threads);
    }
}
