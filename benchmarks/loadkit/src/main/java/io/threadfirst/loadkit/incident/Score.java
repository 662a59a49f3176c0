package io.threadfirst.loadkit.incident;

import io.threadfirst.loadkit.Call;
import io.threadfirst.loadkit.Calls;
import io.threadfirst.loadkit.Span;
import java.time.Duration;

/** How well a server did. A request belongs to the moment at which it was due. Shares are percentages. */
public record Score(Calls calls, Schedule schedule) {
    /** Service counts as normal again only if it stays so for this long. */
    private static final Duration PROOF = Duration.ofMillis(500);

    /** Returns the share of the incident's requests that were served. */
    public double served() {
        Calls offered = calls.dueIn(schedule.incident());
        return share(offered.served().count(), offered.count());
    }

    /**
     * Returns the share of the best possible that was served during the incident. Working off a queue afterwards is no
     * extra capacity, so only requests that start a run time before the end can count.
     */
    public double ofBestPossible(Capacity capacity) {
        Span incident = schedule.incident();
        Span starts = new Span(incident.from(), incident.to().minus(capacity.runTime()));
        double best = Math.min(calls.dueIn(starts).count(), capacity.perSecond() * starts.seconds());
        Calls served = calls.dueIn(starts).served().where(call -> incident.contains(call.endNanos()));
        return share(served.count(), best);
    }

    /** Returns the share of the clients that got any answer, once the server has had time to adjust. */
    public double answered() {
        Calls offered = calls.dueIn(schedule.settled());
        return share(
                offered.where(call -> call.status() != Call.GAVE_UP && call.status() != Call.BROKEN)
                        .count(),
                offered.count());
    }

    /** Returns the p99 of those served in a span, in milliseconds, or NaN if there were none. */
    public double p99(Span span) {
        return calls.dueIn(span).served().latencyMillis(99);
    }

    /** Returns the highest acceptable p99 under overload. A backend that has slowed down is slower when unloaded too. */
    public double p99Bound(Capacity capacity) {
        double unloaded =
                Math.max(p99(schedule.calm()), (double) capacity.runTime().toNanos() / 1e6);
        return Math.min(4 * unloaded + 100, unloaded + 500);
    }

    /** Returns the milliseconds from the incident's end to the last failed or slow request, or infinity if they go on. */
    public double recoveryMillis() {
        Span after = schedule.after();
        double slowNanos = (2 * p99(schedule.calm()) + 50) * 1e6;
        long last = calls.dueIn(after).list().stream()
                .filter(call -> call.status() != 200 || call.latencyNanos() > slowNanos)
                .mapToLong(Call::dueNanos)
                .reduce(after.from().toNanos(), Math::max);
        return last > after.to().minus(PROOF).toNanos()
                ? Double.POSITIVE_INFINITY
                : (double) (last - after.from().toNanos()) / 1e6;
    }

    private static double share(double part, double whole) {
        return 100 * part / whole;
    }
}
