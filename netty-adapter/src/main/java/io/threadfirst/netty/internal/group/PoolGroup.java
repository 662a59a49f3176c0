package io.threadfirst.netty.internal.group;

import io.netty.util.concurrent.AbstractEventExecutorGroup;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.GlobalEventExecutor;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.netty.internal.channel.ChannelGauges;
import java.util.Collections;
import java.util.Iterator;
import java.util.concurrent.TimeUnit;

/** Hands out {@link SerialExecutor}s, and shuts them down together. */
public final class PoolGroup extends AbstractEventExecutorGroup {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final ThreadFirstExecutor pool;
    private final ChannelGauges gauges;
    private final GroupState state;
    private final GroupTimer timer;

    public PoolGroup(ThreadFirstExecutor pool, ChannelGauges gauges) {
        this.pool = pool;
        this.gauges = gauges;
        this.state = new GroupState(pool.getName());
        this.timer = new GroupTimer(pool.getName(), state);
    }

    @Override
    public EventExecutor next() {
        return new SerialExecutor(this, pool, gauges, state, timer);
    }

    /** The executors belong to their channels; the group keeps none. */
    @Override
    public Iterator<EventExecutor> iterator() {
        return Collections.emptyIterator();
    }

    @Override
    public Future<?> shutdownGracefully(long quietPeriod, long timeout, TimeUnit unit) {
        if (quietPeriod < 0 || timeout < quietPeriod) {
            throw new IllegalArgumentException(
                    pool.getName() + ": quietPeriod (" + quietPeriod + ") must be from 0 to timeout (" + timeout + ")");
        }
        if (state.beginShutdown()) {
            long began = System.nanoTime();
            state.restartQuietPeriod(began);
            timer.cancelAll();
            awaitQuiet(began, unit.toNanos(quietPeriod), unit.toNanos(timeout));
        }
        return state.terminated();
    }

    private void awaitQuiet(long began, long quietNanos, long timeoutNanos) {
        if (state.isQuietFor(quietNanos) || state.isShutdown() || System.nanoTime() - began >= timeoutNanos) {
            refuseTasks();
        } else {
            Future<?> unused = GlobalEventExecutor.INSTANCE.schedule(
                    () -> awaitQuiet(began, quietNanos, timeoutNanos), POLL_NANOS, TimeUnit.NANOSECONDS);
        }
    }

    private void refuseTasks() {
        state.refuseTasks();
        timer.stop();
        state.tryTerminate();
    }

    @Override
    @Deprecated
    public void shutdown() {
        Future<?> unused = shutdownGracefully(0, 0, TimeUnit.SECONDS);
        refuseTasks();
    }

    @Override
    public Future<?> terminationFuture() {
        return state.terminated();
    }

    @Override
    public boolean isShuttingDown() {
        return state.isShuttingDown();
    }

    @Override
    public boolean isShutdown() {
        return state.isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return state.terminated().isDone();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return state.terminated().await(timeout, unit);
    }
}
