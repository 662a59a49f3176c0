package io.threadfirst.internal.time;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Runs an action on a clock's timer at the earliest time asked for. Asking for a later time is one volatile read. */
public final class Alarm {
    /** Keeps times comparable by subtraction. An action that rings early sets its alarm again. */
    private static final long LONGEST_DELAY = Long.MAX_VALUE / 4;

    private final Clock clock;
    private final FailureLog log;
    private final Runnable action;
    private volatile @Nullable Setting setting;

    private record Setting(long due, Future<?> future) {}

    public Alarm(Clock clock, FailureLog log, Runnable action) {
        this.clock = clock;
        this.log = log;
        this.action = action;
    }

    /** Sets the alarm unless it is set. */
    public void ringIn(long delay) {
        if (setting == null) {
            ringBy(clock.nanoTime(), delay);
        }
    }

    /** Makes sure that the alarm rings no later than {@code delay} after {@code from}. */
    public void ringBy(long from, long delay) {
        long due = from + Math.min(delay, LONGEST_DELAY);
        if (!isSetBy(due)) {
            set(due);
        }
    }

    private boolean isSetBy(long due) {
        Setting current = setting;
        return current != null && current.due - due <= 0;
    }

    private synchronized void set(long due) {
        if (isSetBy(due)) {
            return;
        }
        Setting later = setting;
        try {
            setting = new Setting(due, clock.schedule(this::ring, due - clock.nanoTime()));
        } catch (OutOfMemoryError noTimerThread) {
            // The caller's task is admitted and must not fail for this. The next caller tries again.
            log.threadFailure(noTimerThread);
            return;
        }
        if (later != null) {
            later.future.cancel(false);
        }
    }

    private void ring() {
        // Cleared first: whoever found the alarm set made their change before the action looks.
        synchronized (this) {
            setting = null;
        }
        try {
            action.run();
        } catch (Throwable failure) {
            log.error("a timer action failed", failure);
        }
    }
}
