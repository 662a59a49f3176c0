package io.threadfirst.internal.observe;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Takes lines to the application's logger on another thread. That logger may block on a full pipe or a slow disk, and
 * the callers are I/O threads, workers and the timer that expires requests.
 */
final class LogWriter {
    /** {@link #close} counts its timeout in slices, so that a pause of the process uses up one slice and not all. */
    private static final int CLOSE_WAIT_SLICES = 10;

    private static final int MAX_PENDING = 1_000;

    /** Loaded on first use: starting the logging system is slow, and a healthy pool never logs. */
    private static final class Holder {
        static final Logger LOGGER = System.getLogger("io.threadfirst");
    }

    private record Line(
            Level level, String message, @Nullable Throwable cause) {}

    private final String pool;
    private final @Nullable Logger chosen;
    private final Executor aside;

    // Guarded by this.
    private final Queue<Line> pending = new ArrayDeque<>();
    private long dropped;
    private boolean writing;
    private boolean closed;

    LogWriter(String pool, @Nullable Logger chosen, Executor aside) {
        this.pool = pool;
        this.chosen = chosen;
        this.aside = aside;
    }

    private Logger logger() {
        return chosen != null ? chosen : Holder.LOGGER;
    }

    boolean isOn(Level level) {
        return logger().isLoggable(level);
    }

    void add(Level level, String message, @Nullable Throwable cause) {
        try {
            if (enqueue(new Line(level, message, cause)) && !startWritingAside()) {
                writeAll();
            }
        } catch (Throwable unloggable) {
            // There is nowhere left to report it, and the callers are in the middle of keeping counts.
        }
    }

    /** Returns whether the caller must see to the writing. */
    private synchronized boolean enqueue(Line line) {
        if (pending.size() < MAX_PENDING) {
            pending.add(line);
        } else {
            dropped++;
        }
        boolean first = !writing;
        writing = true;
        return first;
    }

    private boolean startWritingAside() {
        try {
            if (isOpen()) {
                aside.execute(this::writeAll);
                return true;
            }
        } catch (OutOfMemoryError noThread) {
            // The line may be about just that, so the caller writes it.
        }
        return false;
    }

    private synchronized boolean isOpen() {
        return !closed;
    }

    private void writeAll() {
        for (boolean more = true; more; ) {
            try {
                more = writeNext();
            } catch (Throwable unloggable) {
                // A failing logger loses its line, and nothing else.
            }
        }
    }

    private boolean writeNext() {
        Line line = next();
        if (line != null) {
            logger().log(line.level, pool + ": " + line.message, line.cause);
        }
        return line != null;
    }

    private synchronized @Nullable Line next() {
        if (!pending.isEmpty()) {
            return pending.remove();
        }
        if (dropped > 0) {
            long count = dropped;
            dropped = 0;
            return new Line(Level.WARNING, "dropped " + count + " log lines, as the logger was too slow", null);
        }
        writing = false;
        notifyAll();
        return null;
    }

    /** Waits for the pending lines, lest the JVM exit without them. Later lines are written by their callers. */
    synchronized void close(long timeoutNanos) {
        closed = true;
        try {
            for (int slice = 0; writing && slice < CLOSE_WAIT_SLICES; slice++) {
                TimeUnit.NANOSECONDS.timedWait(this, timeoutNanos / CLOSE_WAIT_SLICES);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
