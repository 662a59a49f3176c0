package io.threadfirst.internal.admission;

import io.threadfirst.RouteStats;
import io.threadfirst.internal.admission.Tenants.Tenant;
import io.threadfirst.internal.learn.Load;
import io.threadfirst.internal.observe.Traffic;
import io.threadfirst.internal.route.RouteKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A pool's routes. Their number is bounded: one that is idle and not in steady use makes way for a new one. */
final class Routes {
    /** Routes with a rule stay apart for longer, since sharing a limit would change what it means. */
    private static final int MAX_WITH_RULES = 1_024;

    private final Tenant anonymous;
    /** Least recently used first. */
    private final Map<RouteKey, Route<Request>> byKey = new LinkedHashMap<>(16, 0.75f, true);

    private final List<Load> loads = new ArrayList<>();
    private @Nullable Route<Request> latest;

    Routes(Tenant anonymous) {
        this.anonymous = anonymous;
    }

    List<Load> loads() {
        return loads;
    }

    Collection<Route<Request>> all() {
        return byKey.values();
    }

    Route<Request> of(RouteKey key, double now) {
        Route<Request> route = latest;
        if (route == null || !route.key().equals(key)) {
            route = byKey.get(key);
            if (route == null) {
                route = byKey.computeIfAbsent(withRoom(key), absent -> create(absent, now));
            }
            latest = route;
        }
        return route;
    }

    /** Returns the key itself if there is room for it, and else the one that it must share. */
    private RouteKey withRoom(RouteKey key) {
        // One place is left for the shared key.
        for (var oldest = all().iterator(); byKey.size() >= Traffic.MAX_ROUTES - 1 && oldest.hasNext(); ) {
            Route<Request> route = oldest.next();
            if (route.isIdle() && !route.load().isSteady() && !route.load().isLimited()) {
                oldest.remove();
                loads.remove(route.load());
            }
        }
        int most = key.equals(RouteKey.named(key.name())) ? Traffic.MAX_ROUTES - 1 : MAX_WITH_RULES;
        return byKey.size() < most
                ? key
                : new RouteKey(RouteKey.OTHER.name(), key.maxConcurrent(), key.maxQueueWaitNanos(), key.priority());
    }

    private Route<Request> create(RouteKey key, double now) {
        Load load = new Load(key.name(), now);
        loads.add(load);
        return new Route<>(key, load, anonymous);
    }

    /** Returns the counts by name, with those past the bound added to the other requests'. */
    List<RouteStats> stats() {
        Map<String, RouteStats> byName = new TreeMap<>();
        for (Route<Request> route : all()) {
            RouteStats stats = route.stats();
            boolean fits = byName.size() < Traffic.MAX_ROUTES - 1 || byName.containsKey(stats.name());
            String name = fits ? stats.name() : RouteKey.OTHER.name();
            RouteStats sum = byName.getOrDefault(name, new RouteStats(name, 0, 0, 0));
            byName.put(
                    name,
                    new RouteStats(
                            name,
                            sum.running() + stats.running(),
                            sum.waiting() + stats.waiting(),
                            sum.shed() + stats.shed()));
        }
        return List.copyOf(byName.values());
    }
}
