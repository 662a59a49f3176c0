package io.threadfirst.micrometer;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.threadfirst.PoolStats;
import io.threadfirst.RouteStats;
import io.threadfirst.ThreadFirstExecutor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToDoubleFunction;

/**
 * Keeps a registry's meters in step with a pool's routes. Micrometer says nothing before it publishes, so this happens
 * whenever one of the pool's meters is read, and needs no thread.
 */
final class RouteMeters {
    /** Always there, so that dashboards find the meters before the first request. */
    private static final String OTHER = "other";

    private final MeterRegistry registry;
    private final Tags tags;
    private final Map<String, List<Meter>> byRoute = new HashMap<>();
    /** Not a lock: a registry may read a meter while it holds its own, or while it registers one of these. */
    private final AtomicBoolean updating = new AtomicBoolean();

    RouteMeters(MeterRegistry registry, Tags tags) {
        this.registry = registry;
        this.tags = tags;
    }

    /** Returns the pool's figures, after adding and removing meters to match them. */
    PoolStats read(ThreadFirstExecutor pool) {
        PoolStats stats = pool.stats();
        if (updating.compareAndSet(false, true)) {
            try {
                update(pool, stats.routes());
            } finally {
                updating.set(false);
            }
        }
        return stats;
    }

    private void update(ThreadFirstExecutor pool, List<RouteStats> routes) {
        Set<String> names = new HashSet<>(Set.of(OTHER));
        routes.forEach(route -> names.add(route.name()));
        byRoute.forEach((name, meters) -> {
            if (!names.contains(name)) {
                meters.forEach(registry::remove);
            }
        });
        byRoute.keySet().retainAll(names);
        names.forEach(name -> byRoute.computeIfAbsent(name, absent -> register(pool, name)));
    }

    private List<Meter> register(ThreadFirstExecutor pool, String route) {
        Meters meters = new Meters(registry, pool, tags, this::read).tagged("route", route);
        return List.of(
                meters.gauge("route.running", "A route's requests that are running", of(route, RouteStats::running)),
                meters.gauge(
                        "route.waiting", "A route's requests that have not started", of(route, RouteStats::waiting)),
                meters.counter("route.shed", "A route's requests that were shed", of(route, RouteStats::shed)));
    }

    private static ToDoubleFunction<PoolStats> of(String name, ToDoubleFunction<RouteStats> figure) {
        return stats -> stats.routes().stream()
                .filter(route -> route.name().equals(name))
                .mapToDouble(figure)
                .sum();
    }
}
