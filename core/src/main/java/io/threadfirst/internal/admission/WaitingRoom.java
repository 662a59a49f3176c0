package io.threadfirst.internal.admission;

import io.threadfirst.internal.settings.LiveSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The requests that have not started, by arrival and by deadline. */
final class WaitingRoom {
    /** Keeps deadlines comparable by subtraction. */
    private static final long LONGEST_WAIT = Long.MAX_VALUE / 4;

    private final LiveSettings settings;
    /** Those to which the pool's {@code maxQueueWait} applies, so the oldest expires first. */
    private final Line<Request> ordinary = new Line<>();

    private final Line<Request> patient = new Line<>();
    /** Those with a deadline of their own, from their route or their client. */
    private final TreeSet<Request> timed = new TreeSet<>((one, other) -> {
        long difference = one.arrival() + ownWait(one) - (other.arrival() + ownWait(other));
        return difference != 0 ? Long.signum(difference) : Long.compare(one.serial, other.serial);
    });

    private long admitted;

    WaitingRoom(LiveSettings settings) {
        this.settings = settings;
    }

    int size() {
        return ordinary.size() + patient.size();
    }

    void add(Request request) {
        request.serial = admitted++;
        lineOf(request).add(request.inRoom(), request.arrival());
        Request newer = request.inRoom().newer();
        if (newer != null) {
            request.position = Math.min(request.position, newer.position);
        }
        if (isTimed(request)) {
            timed.add(request);
        }
    }

    void remove(Request request) {
        lineOf(request).remove(request.inRoom());
        if (isTimed(request)) {
            timed.remove(request);
        }
    }

    private Line<Request> lineOf(Request request) {
        return request.routeKey().isPatient() ? patient : ordinary;
    }

    private static boolean isTimed(Request request) {
        return request.routeKey().isPatient() || request.timeoutNanos() != Long.MAX_VALUE;
    }

    private static long ownWait(Request request) {
        long routes = request.routeKey().isPatient() ? request.routeKey().maxQueueWaitNanos() : LONGEST_WAIT;
        return Math.max(0, Math.min(Math.min(routes, request.timeoutNanos()), LONGEST_WAIT));
    }

    /** Returns the time at which a request expires. It needs no lock. */
    long deadline(Request request) {
        long pools =
                request.routeKey().isPatient() ? LONGEST_WAIT : settings.get().maxQueueWaitNanos();
        return request.arrival() + Math.min(pools, ownWait(request));
    }

    @Nullable
    Request firstToExpire() {
        Request first = ordinary.oldest();
        if (timed.isEmpty()) {
            return first;
        }
        return first == null || deadline(timed.first()) - deadline(first) < 0 ? timed.first() : first;
    }

    /** Returns the oldest request of the routes that are not patient. {@link #after} gives the rest. */
    @Nullable
    Request oldestOrdinary() {
        return ordinary.oldest();
    }

    static @Nullable Request after(Request request) {
        return request.inRoom().newer();
    }

    @Nullable
    Request oldest() {
        return older(ordinary.oldest(), patient.oldest());
    }

    List<Request> snapshot() {
        List<Request> all = new ArrayList<>(size());
        Request one = ordinary.oldest();
        Request other = patient.oldest();
        for (Request next; (next = older(one, other)) != null; ) {
            all.add(next);
            if (next.routeKey().isPatient()) {
                other = after(next);
            } else {
                one = after(next);
            }
        }
        return all;
    }

    private static @Nullable Request older(@Nullable Request one, @Nullable Request other) {
        return one == null || (other != null && other.isOlderThan(one)) ? other : one;
    }
}
