package io.threadfirst.waiting;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/**
 * A clock that moves only when told to, and runs what falls due on the thread that moves it. This module cannot depend on
 * core, so each {@code FakeClock} extends this class to implement core's {@code Clock}.
 */
public class ManualClock {
    /** Close to the end of the range, so that most tests see the time wrap round, as System.nanoTime may. */
    private static final long ORIGIN = Long.MIN_VALUE - Duration.ofMillis(400).toNanos();

    /** The watchdog's period, so that each poll of a condition follows one of its checks. */
    private static final Duration DEFAULT_STEP = Duration.ofMillis(100);

    private record Timer(long due, FutureTask<?> action) {}

    private final PriorityQueue<Timer> timers = new PriorityQueue<>(Comparator.comparingLong(Timer::due));
    private final long origin;
    private volatile long elapsed;
    private boolean closed;

    public ManualClock() {
        this(ORIGIN);
    }

    public ManualClock(long origin) {
        this.origin = origin;
    }

    public long nanoTime() {
        return origin + elapsed;
    }

    public synchronized Future<?> schedule(Runnable action, long delayNanos) {
        FutureTask<?> future = new FutureTask<>(action, null);
        if (!closed) {
            timers.add(new Timer(elapsed + Math.max(delayNanos, 0), future));
        }
        return future;
    }

    public synchronized void close() {
        closed = true;
        timers.clear();
    }

    public void advance(Duration time) {
        long target = elapsed + time.toNanos();
        for (Timer timer; (timer = nextDueBy(target)) != null; ) {
            timer.action.run();
        }
    }

    public void advanceMillis(long millis) {
        advance(Duration.ofMillis(millis));
    }

    /**
     * Advances by 100 ms before each poll of {@code condition}, until that holds. The clock can pass any later timeout
     * while another thread is delayed, so use it only where that cannot change the result.
     */
    public void advanceUntil(Callable<Boolean> condition) {
        advanceUntil(DEFAULT_STEP, condition);
    }

    /** As {@link #advanceUntil(Callable)}, by {@code step} for each poll. Polls are at least 1 ms apart. */
    public void advanceUntil(Duration step, Callable<Boolean> condition) {
        Eventually.until(() -> {
            advance(step);
            return condition.call();
        });
    }

    /** Advances as {@link #advanceUntil(Callable)} does until {@code future} is done, and returns its result. */
    public <T> T advanceUntilDone(Future<T> future) {
        advanceUntil(future::isDone);
        return Eventually.resultOf(future);
    }

    /** Runs a blocking {@code call} on another thread, and advances as {@link #advanceUntil(Callable)} until it ends. */
    public void advanceDuring(ThrowingCallable call) {
        advanceUntilDone(Eventually.inBackground(call));
    }

    /**
     * As {@link #advanceDuring}, for a call during which clients must not time out. The step is 1 ms, so the clock is
     * slower than real time, and a pause of the process takes one step.
     */
    public void advanceSlowlyDuring(ThrowingCallable call) {
        Future<Void> done = Eventually.inBackground(call);
        advanceUntil(Duration.ofMillis(1), done::isDone);
        Eventually.resultOf(done);
    }

    /** Moves the time but runs nothing, like a timer thread that is late. */
    public synchronized void skip(Duration time) {
        elapsed = elapsed + time.toNanos();
    }

    public synchronized long pendingTimers() {
        return timers.stream().filter(timer -> !timer.action.isCancelled()).count();
    }

    private synchronized Timer nextDueBy(long target) {
        Timer next = timers.isEmpty() || timers.peek().due > target ? null : timers.poll();
        elapsed = Math.max(elapsed, next == null ? target : next.due);
        return next;
    }
}
