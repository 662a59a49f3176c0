package io.threadfirst.internal.observe;

import io.threadfirst.Timings;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;

/** Durations in logarithmic buckets, for the current half minute and the one before, with running totals. */
final class Histogram {
    private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(30);
    /** Sixteen buckets to each doubling put a bucket's middle within about 3% of its values. */
    private static final int PRECISION_BITS = 4;

    private static final long LONGEST = (1L << 46) - 1; // 19 hours
    private static final int BUCKETS = bucketOf(LONGEST) + 1;

    private final LongAdder count = new LongAdder();
    // A long of nanoseconds would overflow within two years of 200 busy threads.
    private final DoubleAdder totalNanos = new DoubleAdder();
    private final Period[] periods = {new Period(), new Period()};

    private static final class Period {
        final AtomicLongArray buckets = new AtomicLongArray(BUCKETS);
        volatile long number = Long.MIN_VALUE;

        synchronized void advanceTo(long next) {
            if (number < next) {
                for (int i = 0; i < BUCKETS && number != Long.MIN_VALUE; i++) {
                    buckets.setRelease(i, 0);
                }
                number = next;
            }
        }
    }

    void record(long now, long nanos, int weight) {
        long number = Math.floorDiv(now, PERIOD_NANOS);
        Period period = periods[(int) (number & 1)];
        if (period.number < number) {
            period.advanceTo(number);
        }
        long value = Math.max(nanos, 0);
        period.buckets.addAndGet(bucketOf(Math.min(value, LONGEST)), weight);
        count.add(weight);
        totalNanos.add((double) value * weight);
    }

    Timings read(long now) {
        long[] cumulative = new long[BUCKETS];
        for (Period period : periods) {
            if (period.number >= Math.floorDiv(now, PERIOD_NANOS) - 1) {
                long sum = 0;
                for (int i = 0; i < BUCKETS; i++) {
                    sum += period.buckets.getOpaque(i);
                    cumulative[i] += sum;
                }
            }
        }
        double total = totalNanos.sum();
        return new Timings(
                count.sum(),
                Duration.ofSeconds((long) (total / 1e9), (long) (total % 1e9)),
                quantile(cumulative, 0.5),
                quantile(cumulative, 0.9),
                quantile(cumulative, 0.99),
                quantile(cumulative, 1));
    }

    private static Duration quantile(long[] cumulative, double quantile) {
        long rank = (long) Math.ceil(cumulative[BUCKETS - 1] * quantile);
        int bucket = 0;
        while (cumulative[bucket] < rank) {
            bucket++;
        }
        return Duration.ofNanos((lowestIn(bucket) + lowestIn(bucket + 1)) / 2);
    }

    private static int bucketOf(long value) {
        int shift = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(value) - PRECISION_BITS);
        return (shift << PRECISION_BITS) + (int) (value >> shift);
    }

    private static long lowestIn(int bucket) {
        int shift = Math.max(0, (bucket >> PRECISION_BITS) - 1);
        return (long) (bucket - (shift << PRECISION_BITS)) << shift;
    }
}
