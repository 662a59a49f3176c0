package io.threadfirst;

/** Which waiting requests go first. A lower priority gets a thread only while no higher one can use it. */
public enum Priority {
    /** Work that can best be put off or shed. */
    LOW,
    /** The default. */
    NORMAL,
    /** Work that must get through an overload. */
    HIGH
}
