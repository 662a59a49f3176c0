package io.threadfirst.netty.internal.group;

import io.netty.util.concurrent.DefaultPromise;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.ScheduledFuture;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A task that the group's timer hands to its executor when it is due. */
final class ScheduledTask<V> extends DefaultPromise<V> implements ScheduledFuture<V> {
    /** About 73 years: short enough that differences of deadlines cannot overflow. */
    private static final long MAX_DELAY_NANOS = Long.MAX_VALUE / 4;

    enum Repeat {
        NEVER,
        AT_RATE,
        AFTER_DELAY
    }

    private final GroupTimer timer;
    private final Callable<V> task;
    private final Repeat repeat;
    private final long periodNanos;
    private volatile long deadline;
    private java.util.concurrent.@Nullable Future<?> alarm;

    ScheduledTask(EventExecutor executor, GroupTimer timer, Callable<V> task, Repeat repeat, long periodNanos) {
        super(executor);
        this.timer = timer;
        this.task = Objects.requireNonNull(task, "task");
        this.repeat = repeat;
        this.periodNanos = Math.min(periodNanos, MAX_DELAY_NANOS);
    }

    ScheduledTask<V> start(long delayNanos) {
        timer.track(this);
        arm(System.nanoTime() + Math.max(0, Math.min(delayNanos, MAX_DELAY_NANOS)));
        return this;
    }

    /** Synchronized, so that a quick first run cannot have its next alarm overwritten by this one. */
    private synchronized void arm(long due) {
        deadline = due;
        if (!isDone()) {
            alarm = timer.after(due - System.nanoTime(), this::handOver);
        }
    }

    private void handOver() {
        try {
            executor().execute(this::run);
        } catch (RejectedExecutionException refused) {
            fail(refused);
        }
    }

    private void run() {
        try {
            if (repeat == Repeat.NEVER) {
                timer.untrack(this);
                if (setUncancellable()) {
                    trySuccess(task.call());
                }
            } else if (!isDone()) {
                task.call();
                arm((repeat == Repeat.AT_RATE ? deadline : System.nanoTime()) + periodNanos);
            }
        } catch (Throwable failure) {
            fail(failure);
        }
    }

    private void fail(Throwable failure) {
        timer.untrack(this);
        tryFailure(failure);
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        if (!super.cancel(mayInterruptIfRunning)) {
            return false;
        }
        timer.untrack(this);
        synchronized (this) {
            if (alarm != null) {
                alarm.cancel(false);
            }
        }
        return true;
    }

    @Override
    public long getDelay(TimeUnit unit) {
        return unit.convert(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
        return other instanceof ScheduledTask<?> ours
                ? Long.signum(deadline - ours.deadline)
                : Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }
}
