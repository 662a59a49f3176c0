package io.threadfirst.internal.admission;

import io.threadfirst.RouteStats;
import io.threadfirst.internal.admission.Tenants.Tenant;
import io.threadfirst.internal.learn.Load;
import io.threadfirst.internal.route.RouteKey;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** One route's waiting requests, in a line for each tenant, and its counts. */
final class Route<T> {
    /** How many tenants are compared for a turn. Whoever has had one goes to the back, so all come up. */
    private static final int CANDIDATES = 8;

    private final RouteKey key;
    private final Load load;
    private final Share<T> anonymous;
    private final Map<Tenant, Share<T>> byTenant = new LinkedHashMap<>();
    private final AtomicLong shed = new AtomicLong();
    private int inLine;
    private int passedOver;

    record Share<T>(Tenant tenant, Line<T> line) {}

    Route(RouteKey key, Load load, Tenant anonymous) {
        this.key = key;
        this.load = load;
        this.anonymous = new Share<>(anonymous, new Line<>());
    }

    RouteKey key() {
        return key;
    }

    Load load() {
        return load;
    }

    boolean isPatient() {
        return key.isPatient();
    }

    /** Returns how many requests wait and can still start. */
    int inLine() {
        return inLine;
    }

    int inLine(@Nullable Tenant tenant) {
        Share<T> share = tenant != null && tenant.isAnonymous() ? anonymous : byTenant.get(tenant);
        return share == null ? 0 : share.line.size();
    }

    int waiting() {
        return inLine + passedOver;
    }

    boolean hasTenants() {
        return !byTenant.isEmpty();
    }

    /** Returns how many of those the route's own limit lets start. */
    int startable() {
        return Math.max(0, Math.min(inLine, key.maxConcurrent() - load.running()));
    }

    boolean isIdle() {
        return waiting() == 0 && load.running() == 0;
    }

    void add(Tenant tenant, Line.Place<T> place, long arrival) {
        Share<T> share = tenant.isAnonymous()
                ? anonymous
                : byTenant.computeIfAbsent(tenant, absent -> new Share<>(absent, new Line<>()));
        share.line.add(place, arrival);
        inLine++;
    }

    void remove(Tenant tenant, Line.Place<T> place, boolean hadTurn) {
        Share<T> share = tenant.isAnonymous() ? anonymous : Objects.requireNonNull(byTenant.get(tenant));
        share.line.remove(place);
        inLine--;
        if (!tenant.isAnonymous() && (hadTurn || share.line.size() == 0)) {
            byTenant.remove(tenant);
            if (share.line.size() > 0) {
                byTenant.put(tenant, share);
            }
        }
    }

    void countPassedOver(int change) {
        passedOver += change;
    }

    /** Returns the line whose turn it is, while some request is in line. */
    Share<T> nextShare() {
        return best((one, other) -> one.tenant.precedes(other.tenant));
    }

    Share<T> longShare() {
        return best((one, other) -> one.line.size() > other.line.size());
    }

    private Share<T> best(BiPredicate<Share<T>, Share<T>> better) {
        Share<T> best = anonymous;
        if (!byTenant.isEmpty()) {
            int seen = 0;
            for (Share<T> share : byTenant.values()) {
                best = best.line.size() == 0 || better.test(share, best) ? share : best;
                if (++seen == CANDIDATES) {
                    break;
                }
            }
        }
        return best;
    }

    /** Needs no lock. */
    void countShed() {
        shed.incrementAndGet();
    }

    RouteStats stats() {
        return new RouteStats(key.name(), load.running(), waiting(), shed.get());
    }
}
