package io.threadfirst.internal.learn;

/** Running totals at recent moments, from which any recent {@link Span} can be read. */
final class History {
    private static final int SIZE = 256;

    /** Each is the span from time zero, so its length is its time. */
    private final Span[] totals = new Span[SIZE];

    private long count = 1;

    History(double now) {
        totals[0] = new Span(now, 0, 0, 0, 0, 0, 0, 0);
    }

    /** Adds the latest totals. They replace the last if that lies within {@code spacing} of the one before it. */
    void record(Span latest, double spacing) {
        if (count > 1 && get(count - 1).seconds() - get(count - 2).seconds() < spacing) {
            count--;
        }
        totals[(int) (count++ % SIZE)] = latest;
    }

    double now() {
        return get(count - 1).seconds();
    }

    Span between(double from, double to) {
        return at(to).plus(at(from), -1);
    }

    /** Returns the totals at a time, or the nearest that are known. */
    Span at(double time) {
        long low = Math.max(0, count - SIZE);
        long high = count - 1;
        if (time >= get(high).seconds()) {
            return get(high);
        }
        if (time <= get(low).seconds()) {
            return get(low);
        }
        while (high - low > 1) {
            long middle = (low + high) >>> 1;
            if (get(middle).seconds() <= time) {
                low = middle;
            } else {
                high = middle;
            }
        }
        Span step = get(high).plus(get(low), -1);
        return get(low).plus(step, (time - get(low).seconds()) / step.seconds());
    }

    private Span get(long index) {
        return totals[(int) (index % SIZE)];
    }
}
