package io.threadfirst.jetty;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.eclipse.jetty.util.thread.Scheduler;

/**
 * Looks at some items at intervals, for as long as there are any. It suits what is nearly always over before the first
 * look, since adding an item takes no lock and reads no clock.
 */
final class Sweeper<T> {
    private final Scheduler scheduler;
    private final long periodMillis;
    private final Executor executor;
    private final Consumer<List<T>> look;
    private final Queue<T> arrivals = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean due = new AtomicBoolean();
    private final List<T> items = new ArrayList<>();

    /** {@code look} removes the items that it is done with. */
    Sweeper(Scheduler scheduler, long periodMillis, Executor executor, Consumer<List<T>> look) {
        this.scheduler = scheduler;
        this.periodMillis = periodMillis;
        this.executor = executor;
        this.look = look;
    }

    void add(T item) {
        arrivals.add(item);
        schedule();
    }

    private void schedule() {
        if (!due.get() && due.compareAndSet(false, true)) {
            try {
                scheduler.schedule(() -> executor.execute(this::sweep), periodMillis, TimeUnit.MILLISECONDS);
            } catch (RejectedExecutionException stopped) {
                due.set(false);
            }
        }
    }

    private void sweep() {
        try {
            for (T item = arrivals.poll(); item != null; item = arrivals.poll()) {
                items.add(item);
            }
            look.accept(items);
        } finally {
            boolean more = !items.isEmpty();
            due.set(false);
            // An item that came during the look found a sweep due, and scheduled none.
            if (more || !arrivals.isEmpty()) {
                schedule();
            }
        }
    }
}
