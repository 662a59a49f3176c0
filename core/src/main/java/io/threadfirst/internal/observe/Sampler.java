package io.threadfirst.internal.observe;

import io.threadfirst.internal.time.Clock;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Picks the tasks to time. Reading the clock costs more than handing off a task, so above about 25,000 tasks a second
 * a random share is timed, down to one in 64, and each sample is weighted by the tasks that it stands for.
 *
 * <p>A stamp is a time whose lowest three bits hold the weight's exponent plus one, or zero for no sample.
 */
public final class Sampler {
    public static final long UNSAMPLED = 0;
    private static final long CODE_MASK = 7;
    private static final int MAX_EXPONENT = 6;
    private static final int SAMPLES_PER_WINDOW = 256;
    private static final long WINDOW_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Clock clock;
    private volatile int exponent;
    // Updated without a lock: a lost update only shifts the rate a little, and the weights stay true.
    private int samples;
    private long windowBegan;

    public Sampler(Clock clock) {
        this.clock = clock;
        this.windowBegan = clock.nanoTime();
    }

    public long stampIfSampled() {
        int current = exponent;
        if (current != 0 && (ThreadLocalRandom.current().nextInt() & ((1 << current) - 1)) != 0) {
            return UNSAMPLED;
        }
        long now = clock.nanoTime();
        long elapsed = now - windowBegan;
        if (++samples >= SAMPLES_PER_WINDOW || elapsed > WINDOW_NANOS) {
            long tasksPerWindow = ((long) samples << current) * WINDOW_NANOS / Math.max(elapsed, 1);
            exponent =
                    Math.min(Long.SIZE - Long.numberOfLeadingZeros(tasksPerWindow / SAMPLES_PER_WINDOW), MAX_EXPONENT);
            samples = 0;
            windowBegan = now;
        }
        return time(now) | (current + 1);
    }

    /** Returns a stamp that has the time whether or not it is a sample. */
    public long stamp() {
        long stamp = stampIfSampled();
        return stamp != UNSAMPLED ? stamp : time(clock.nanoTime());
    }

    /** After a lull, sparse sampling would take many tasks to notice that the rate has dropped. */
    public void idled(long nanos) {
        if (nanos > WINDOW_NANOS && exponent != 0 && clock.nanoTime() - windowBegan > 2 * WINDOW_NANOS) {
            exponent = 0;
        }
    }

    public static long time(long stamp) {
        return stamp & ~CODE_MASK;
    }

    public static int weight(long stamp) {
        return (1 << (int) (stamp & CODE_MASK)) >> 1;
    }
}
