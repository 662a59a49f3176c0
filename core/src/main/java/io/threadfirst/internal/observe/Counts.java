package io.threadfirst.internal.observe;

import io.threadfirst.internal.settings.Settings;

/**
 * The ledger at one instant.
 *
 * @param held those of the unfinished that are requests which the scheduler does not let run yet
 */
public record Counts(int threads, int unfinished, int held, long completed) {
    public int busy() {
        return Math.max(0, Math.min(unfinished - held, threads));
    }

    public int idle() {
        return threads - busy();
    }

    public int backlog() {
        return unfinished - busy();
    }

    /** Returns the figures that messages quote. */
    String describe(Settings settings) {
        return "threads " + threads + " of " + settings.maxThreads() + ", busy " + busy() + ", queued " + backlog()
                + " of " + settings.queueCapacity() + ", completed " + completed;
    }
}
