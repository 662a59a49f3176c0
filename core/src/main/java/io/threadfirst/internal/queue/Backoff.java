package io.threadfirst.internal.queue;

/**
 * A pause of about a microsecond. Two cores that take turns at one cache line each run several times slower than one
 * alone, so the loser of a compare-and-set lets the winner go on for a while.
 */
public final class Backoff {
    private static final int SPINS = 48;

    private Backoff() {}

    public static void pause() {
        for (int i = 0; i < SPINS; i++) {
            Thread.onSpinWait();
        }
    }
}
