package io.threadfirst.internal.worker;

/** Lets a simulator count a task as completed, as a worker does. */
public final class Completions {
    private Completions() {}

    public static void count(Workers workers) {
        workers.dispatcher().completed();
    }
}
