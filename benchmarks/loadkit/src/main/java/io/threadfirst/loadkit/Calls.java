package io.threadfirst.loadkit;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** The calls of a load, in the order in which they were due. */
public record Calls(List<Call> list) {

    /** Returns the calls that pass a test. */
    public Calls where(Predicate<Call> test) {
        return new Calls(list.stream().filter(test).toList());
    }

    /** Returns the calls that ended with this {@link Call#status}. */
    public Calls withStatus(int status) {
        return where(call -> call.status() == status);
    }

    /** Returns the calls that got 200 before their client left. */
    public Calls served() {
        return withStatus(200);
    }

    /** Returns the calls that were due in a span. */
    public Calls dueIn(Span span) {
        return where(call -> span.contains(call.dueNanos()));
    }

    /** Returns the number of calls. */
    public int count() {
        return list.size();
    }

    /** Returns the latency that this percentage of the calls stayed within, or NaN if there are none. */
    public double latencyMillis(double percentile) {
        return millis(Call::latencyNanos, percentile);
    }

    /** Returns the same percentile of the load generator's own lag. */
    public double lagMillis(double percentile) {
        return millis(Call::lagNanos, percentile);
    }

    private double millis(ToLongFunction<Call> nanos, double percentile) {
        long[] sorted = list.stream().mapToLong(nanos).sorted().toArray();
        int rank = (int) Math.ceil(percentile * sorted.length / 100);
        return sorted.length == 0 ? Double.NaN : (double) sorted[Math.max(0, rank - 1)] / 1e6;
    }
}
