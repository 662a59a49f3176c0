package io.threadfirst.loadkit.incident;

/** Tells a {@link Backend} whether the incident is under way. */
public interface Trouble {
    /** Returns how much of the incident remains, or 0 before and after it. */
    long nanosLeft();
}
