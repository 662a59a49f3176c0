package io.threadfirst;

import io.threadfirst.internal.admission.Request;
import io.threadfirst.internal.route.ClientValues;
import io.threadfirst.internal.route.RouteKey;
import io.threadfirst.internal.settings.Check;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A request's route, tenant and timeout, for {@link ThreadFirstExecutor#admit(Sheddable, RequestOptions)}. Instances are
 * immutable: keep one for each route, and add the tenant and the timeout for each request.
 *
 * <pre>{@code
 * RequestOptions reports = RequestOptions.defaults().withRoute("reports", route -> route.maxConcurrent(20));
 * pool.admit(request, reports.withTenant(customer));
 * }</pre>
 */
public final class RequestOptions {
    private static final Check CHECK = new Check("RequestOptions");
    private static final RequestOptions DEFAULTS = new RequestOptions(RouteKey.OTHER, null, ClientValues.NO_TIMEOUT);

    private final RouteKey route;
    private final @Nullable String tenant;
    private final long timeoutNanos;

    private RequestOptions(RouteKey route, @Nullable String tenant, long timeoutNanos) {
        this.route = route;
        this.tenant = tenant;
        this.timeoutNanos = timeoutNanos;
    }

    /** Returns options with the route {@code other}, no tenant and no timeout. */
    public static RequestOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Returns a copy with a route that has no rule.
     *
     * @param name one of a fixed few, since log lines and metric tags show it as it is
     */
    public RequestOptions withRoute(String name) {
        return withRoute(name, route -> {});
    }

    /** Returns a copy with a route and its rule. Requests share a route if both the name and the rule are the same. */
    public RequestOptions withRoute(String name, Consumer<RouteRule> rule) {
        return new RequestOptions(RouteRule.keyOf(CHECK, RouteKey.checkName(CHECK, name), rule), tenant, timeoutNanos);
    }

    /**
     * Returns a copy with a tenant. Tenants that have requests waiting get fair shares of the threads.
     *
     * @param tenant null or blank for none; it is never shown
     */
    public RequestOptions withTenant(@Nullable String tenant) {
        return new RequestOptions(route, ClientValues.tenant(tenant), timeoutNanos);
    }

    /**
     * Returns a copy whose request is shed if it cannot start within this time. That can only shorten its wait.
     *
     * @param timeout how long the caller has left; zero or less sheds the request at once
     */
    public RequestOptions withTimeout(Duration timeout) {
        long nanos = TimeUnit.NANOSECONDS.convert(CHECK.notNull("timeout", timeout));
        return new RequestOptions(route, tenant, Math.max(0, nanos));
    }

    void describe(Request request) {
        request.describe(route, tenant, timeoutNanos);
    }
}
