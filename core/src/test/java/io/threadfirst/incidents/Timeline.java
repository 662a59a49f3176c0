package io.threadfirst.incidents;

import io.threadfirst.internal.time.Clock;
import java.util.PriorityQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Simulated time, in seconds from the onset of an incident. One thing happens at a time. */
final class Timeline implements Clock {
    private record Event(long time, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }

    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private long now;
    private long scheduled;
    private final int stretch;

    /** The pool sees everything take {@code stretch} times as long. */
    Timeline(double start, int stretch) {
        this.stretch = stretch;
        now = (long) (start * 1e9);
    }

    double now() {
        return now / 1e9;
    }

    void after(double seconds, Runnable action) {
        events.add(new Event(now + (long) (Math.max(0, seconds) * 1e9), scheduled++, action));
    }

    /** Lets time pass in which nothing can happen. What falls due in it happens at its end. */
    void freeze(double seconds) {
        now += (long) (seconds * 1e9);
    }

    /** Runs until nothing is left to happen, with {@code react} after each event. */
    void run(Runnable react) {
        for (Event event; (event = events.poll()) != null; ) {
            now = Math.max(now, event.time);
            event.action.run();
            react.run();
        }
    }

    /** The time wraps round at the onset, as {@code System.nanoTime} may. */
    @Override
    public long nanoTime() {
        return Long.MAX_VALUE + now * stretch;
    }

    @Override
    public Future<?> schedule(Runnable action, long delayNanos) {
        FutureTask<?> future = new FutureTask<>(action, null);
        events.add(new Event(now + Math.max(0, (delayNanos + stretch - 1) / stretch), scheduled++, future));
        return future;
    }

    @Override
    public void close() {}
}
