package io.threadfirst.internal.admission;

import io.threadfirst.Priority;
import io.threadfirst.internal.admission.Route.Share;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The requests that can still start, and whose turn it is among them. */
final class Lines {
    /** How many seconds longer the requests of a tenant who asks for little stay in line. */
    private static final double TENANTS_GRACE = 2.5;

    /** A line of this length is no flood, even if it fills the queue. */
    private static final int SHORT_LINE = 16;

    private final Allowance allowance;
    /** Those that have a request in line. */
    private final List<Route<Request>> routes = new ArrayList<>();

    private int size;
    /** In a lasting overload, the priorities above this one fit, and lose nothing. */
    private Priority highestShed = Priority.HIGH;

    Lines(Allowance allowance) {
        this.allowance = allowance;
    }

    int size() {
        return size;
    }

    void add(Request request) {
        Route<Request> route = request.route();
        if (route.inLine() == 0) {
            routes.add(route);
        }
        route.add(request.owner(), request.inLine(), request.arrival());
        size++;
    }

    void remove(Request request, boolean hadTurn) {
        Route<Request> route = request.route();
        route.remove(request.owner(), request.inLine(), hadTurn);
        size--;
        if (route.inLine() == 0) {
            routes.remove(route);
        }
    }

    /** Works out which priorities could be served in full with what the crowded routes get done. */
    void spareWhatFits(Collection<Route<Request>> all) {
        NavigableMap<Priority, Double> demand = new TreeMap<>();
        double left = 0;
        for (Route<Request> route : all) {
            if (route.waiting() > 0) {
                demand.merge(route.key().priority(), route.load().arrivalRate(), Double::sum);
                left += route.load().throughput();
            }
        }
        for (var level : demand.descendingMap().entrySet()) {
            highestShed = level.getKey();
            if ((left -= level.getValue()) < 0) {
                return;
            }
        }
    }

    /** Returns whether a request that is stale by so many seconds stays in line, since it is not part of the surplus. */
    boolean spares(Request request, double overdue) {
        Route<Request> route = request.route();
        return route.key().priority().compareTo(highestShed) > 0
                || (overdue < TENANTS_GRACE
                        && route.hasTenants()
                        && 3 * route.inLine(request.owner())
                                < route.longShare().line().size());
    }

    int startable() {
        return size == 0 ? 0 : allowance.startable(routes, kept());
    }

    private int kept() {
        return routes.size() == 1 && allowance.keepsOnlyFor(routes.get(0)) ? 0 : allowance.kept(size);
    }

    /** Returns the request whose turn it is, among those that may start. */
    @Nullable
    Request next(boolean inOrder) {
        int kept = kept();
        Request best = null;
        for (int i = 0; i < routes.size(); i++) {
            Route<Request> route = routes.get(i);
            if (allowance.letsStart(route, kept)) {
                Line<Request> line = route.nextShare().line();
                Request first = Objects.requireNonNull(inOrder || route.isPatient() ? line.oldest() : line.newest());
                best = best == null || precedes(first, best, inOrder) ? first : best;
            }
        }
        return best;
    }

    private boolean precedes(Request one, Request other, boolean inOrder) {
        int order = other.routeKey().priority().compareTo(one.routeKey().priority());
        if (order == 0) {
            order = one.owner().running() - other.owner().running();
        }
        if (order == 0 && !inOrder) {
            order = one.route().load().running() - other.route().load().running();
        }
        return order != 0 ? order < 0 : one.isOlderThan(other);
    }

    /**
     * Returns the request that should give up its place in a full queue to a newcomer: one of a lower priority, or of the
     * same in a far longer line.
     *
     * @param ahead how many stand in the newcomer's line
     * @param strict whether only a priority counts
     */
    @Nullable
    Request yielding(Priority priority, int ahead, boolean strict) {
        Request found = null;
        Priority lowest = priority;
        int longest = strict ? Integer.MAX_VALUE : Math.max(2 * ahead + 1, SHORT_LINE);
        for (Route<Request> route : routes) {
            Share<Request> share = route.longShare();
            int order = route.key().priority().compareTo(lowest);
            if (order < 0 || (order == 0 && share.line().size() > longest)) {
                found = share.line().newest();
                lowest = route.key().priority();
                longest = share.line().size();
            }
        }
        return found;
    }
}
