package io.threadfirst.grpc;

import io.threadfirst.GateOptions;
import io.threadfirst.RequestGate;
import io.threadfirst.ThreadFirstExecutor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Makes each method a route from its first call. Left to learn, the pool would take a long name for a value. */
final class MethodRoutes {
    /** A fallback registry may accept any name that a client sends. Past this many, routes are learned. */
    static final int MOST = 1_000;

    record Route(String path, RequestGate gate, LaterEvents later) {}

    private final ThreadFirstExecutor pool;
    private final GateOptions options;
    private final RequestGate shared;
    private final LaterEvents sharedEvents;
    private final Map<String, Route> byMethod = new ConcurrentHashMap<>();

    MethodRoutes(ThreadFirstExecutor pool, GateOptions options, RequestGate shared) {
        this.pool = pool;
        this.options = options;
        this.shared = shared;
        this.sharedEvents = new LaterEvents(pool, shared);
    }

    Route of(String method) {
        Route route = byMethod.size() < MOST ? byMethod.computeIfAbsent(method, this::create) : byMethod.get(method);
        return route != null ? route : new Route("/" + method, shared, sharedEvents);
    }

    private Route create(String method) {
        return new Route("/" + method, gateFor("/" + method), new LaterEvents(pool, shared));
    }

    /** An empty rule names the route, but would hide the user's own. */
    private RequestGate gateFor(String path) {
        try {
            return options.hasRuleFor(path) ? shared : new RequestGate(pool, options.withRoute(path, rule -> {}));
        } catch (IllegalArgumentException isNoPattern) {
            return shared;
        }
    }
}
