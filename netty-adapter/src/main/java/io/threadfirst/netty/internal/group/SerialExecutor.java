package io.threadfirst.netty.internal.group;

import io.netty.util.concurrent.AbstractEventExecutor;
import io.netty.util.concurrent.EventExecutorGroup;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.OrderedEventExecutor;
import io.netty.util.concurrent.ScheduledFuture;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.netty.internal.channel.ChannelGauges;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Runs one channel's tasks in order, on whichever of the pool's threads is free. It forces its way into the pool,
 * because a refused task would leak its buffer or lose {@code channelInactive}. Its life cycle is its group's.
 */
public final class SerialExecutor extends AbstractEventExecutor implements OrderedEventExecutor {
    /** After this many tasks the thread is given back, so that a busy channel cannot starve the others. */
    public static final int BATCH = 16;

    private final ThreadFirstExecutor pool;
    private final ChannelGauges gauges;
    private final GroupState state;
    private final GroupTimer timer;
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    /** Tasks that are queued or running. Whoever raises it from zero gets a thread for them. */
    private final AtomicInteger unfinished = new AtomicInteger();
    /** Only submitters take it, so that none can add a task behind one that the pool then refuses. */
    private final Object submitting = new Object();

    private final Runnable drain = this::drain;
    private volatile @Nullable Thread draining;

    SerialExecutor(
            EventExecutorGroup group,
            ThreadFirstExecutor pool,
            ChannelGauges gauges,
            GroupState state,
            GroupTimer timer) {
        super(group);
        this.pool = pool;
        this.gauges = gauges;
        this.state = state;
        this.timer = timer;
    }

    @Override
    public void execute(Runnable task) {
        Objects.requireNonNull(task, "task");
        synchronized (submitting) {
            state.checkRunning();
            tasks.add(task);
            gauges.addBacklog(1);
            if (unfinished.getAndIncrement() == 0) {
                start();
            }
        }
    }

    private void start() {
        state.executorBusy();
        try {
            state.checkRunning();
            pool.force(drain);
        } catch (RuntimeException | Error refused) {
            tasks.clear();
            gauges.addBacklog(-1);
            unfinished.set(0);
            state.executorIdle();
            throw refused;
        }
    }

    private void drain() {
        for (int done = 1; ; done++) {
            gauges.addBacklog(-1);
            draining = Thread.currentThread();
            safeExecute(tasks.remove());
            draining = null;
            if (unfinished.decrementAndGet() == 0) {
                state.executorIdle();
                return;
            }
            if (done % BATCH == 0 && requeue()) {
                return;
            }
            // As between the pool's own tasks, one task's interrupt is not the next one's, unless the pool is stopping.
            if (!pool.isShutdown()) {
                Thread.interrupted();
            }
        }
    }

    private boolean requeue() {
        if (pool.isShutdown()) {
            return false;
        }
        try {
            pool.force(drain);
            return true;
        } catch (RuntimeException refused) {
            // The tasks were accepted, so this thread sees them through.
            return false;
        }
    }

    @Override
    public boolean inEventLoop(Thread thread) {
        return thread != null && thread == draining;
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return schedule(Executors.callable(task), delay, unit);
    }

    @Override
    public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        return new ScheduledTask<>(this, timer, task, ScheduledTask.Repeat.NEVER, 0).start(unit.toNanos(delay));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long initialDelay, long period, TimeUnit unit) {
        return repeat(task, ScheduledTask.Repeat.AT_RATE, initialDelay, period, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long initialDelay, long delay, TimeUnit unit) {
        return repeat(task, ScheduledTask.Repeat.AFTER_DELAY, initialDelay, delay, unit);
    }

    private ScheduledFuture<?> repeat(
            Runnable task, ScheduledTask.Repeat repeat, long initialDelay, long period, TimeUnit unit) {
        if (period <= 0) {
            throw new IllegalArgumentException(pool.getName() + ": period (" + period + ") must be positive");
        }
        return new ScheduledTask<>(this, timer, Executors.callable(task), repeat, unit.toNanos(period))
                .start(unit.toNanos(initialDelay));
    }

    @Override
    public Future<?> shutdownGracefully(long quietPeriod, long timeout, TimeUnit unit) {
        return parent().shutdownGracefully(quietPeriod, timeout, unit);
    }

    @Override
    @Deprecated
    public void shutdown() {
        parent().shutdown();
    }

    @Override
    public Future<?> terminationFuture() {
        return parent().terminationFuture();
    }

    @Override
    public boolean isShuttingDown() {
        return parent().isShuttingDown();
    }

    @Override
    public boolean isShutdown() {
        return parent().isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return parent().isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return parent().awaitTermination(timeout, unit);
    }
}
