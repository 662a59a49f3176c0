package io.threadfirst.netty.internal.group;

import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.GlobalEventExecutor;
import io.netty.util.concurrent.Promise;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** How far a group's shutdown has come, and how many of its executors still have tasks. */
final class GroupState {
    private final String poolName;
    private final Promise<Void> terminated = GlobalEventExecutor.INSTANCE.newPromise();
    private final AtomicInteger busyExecutors = new AtomicInteger();
    private final AtomicBoolean shuttingDown = new AtomicBoolean();
    private volatile boolean shutDown;
    /** Kept only while shutting down. */
    private volatile long lastBusyNanos;

    GroupState(String poolName) {
        this.poolName = poolName;
    }

    /** Counts an executor as busy. It comes before the check for shutdown, so that termination cannot miss a task. */
    void executorBusy() {
        busyExecutors.incrementAndGet();
    }

    void executorIdle() {
        if (shuttingDown.get()) {
            lastBusyNanos = System.nanoTime();
        }
        busyExecutors.decrementAndGet();
        tryTerminate();
    }

    void checkRunning() {
        if (shutDown) {
            throw new RejectedExecutionException(poolName + ": the event executor group is shut down");
        }
    }

    /** Returns true for the first caller only. */
    boolean beginShutdown() {
        return shuttingDown.compareAndSet(false, true);
    }

    void restartQuietPeriod(long nowNanos) {
        lastBusyNanos = nowNanos;
    }

    boolean isQuietFor(long nanos) {
        return busyExecutors.get() == 0 && System.nanoTime() - lastBusyNanos >= nanos;
    }

    void refuseTasks() {
        shutDown = true;
    }

    void tryTerminate() {
        if (shutDown && busyExecutors.get() == 0) {
            terminated.trySuccess(null);
        }
    }

    boolean isShuttingDown() {
        return shuttingDown.get();
    }

    boolean isShutdown() {
        return shutDown;
    }

    Future<?> terminated() {
        return terminated;
    }
}
