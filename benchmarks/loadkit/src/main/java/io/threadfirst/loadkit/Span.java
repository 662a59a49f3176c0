package io.threadfirst.loadkit;

import java.time.Duration;

/** A stretch of a load's time, counted from its start. It excludes its end. */
public record Span(Duration from, Duration to) {

    /** Returns the span that starts with the load. */
    public static Span first(Duration length) {
        return new Span(Duration.ZERO, length);
    }

    /** Returns the span that follows this one. */
    public Span then(Duration length) {
        return new Span(to, to.plus(length));
    }

    /** Returns whether a moment lies in it. */
    public boolean contains(long nanos) {
        return nanos >= from.toNanos() && nanos < to.toNanos();
    }

    /** Returns its length. */
    public double seconds() {
        return (double) to.minus(from).toNanos() / 1e9;
    }
}
