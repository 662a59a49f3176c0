package io.threadfirst;

import io.threadfirst.internal.admission.Request;
import io.threadfirst.internal.route.ClientValues;
import io.threadfirst.internal.route.DeclaredRoutes;
import io.threadfirst.internal.route.LearnedRoutes;
import io.threadfirst.internal.route.Origins;
import io.threadfirst.internal.route.PathPattern;
import io.threadfirst.internal.route.RouteKey;
import io.threadfirst.internal.settings.Check;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an adapter's gate treats HTTP requests; the same for every server. Instances are immutable.
 *
 * <pre>{@code
 * GateOptions.defaults()
 *         .withExemptPaths("/health", "/actuator/*")
 *         .withRoute("/reports/*", route -> route.maxConcurrent(20))
 * }</pre>
 */
public final class GateOptions {
    private static final Check CHECK = new Check("GateOptions");
    private static final GateOptions DEFAULTS = new GateOptions(new Values());

    /** Never changed once this holds it. */
    private final Values values;

    private GateOptions(Values values) {
        this.values = values;
    }

    private GateOptions with(Consumer<Values> change) {
        Values copy = values.copy();
        change.accept(copy);
        return new GateOptions(copy);
    }

    /** Returns options with no exempt path, rule or header, and {@link ShedResponse#defaults}. */
    public static GateOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Returns a copy in which these paths, too, pass the gate by, so that they answer when the pool is full. They run
     * beside the pool, up to 16 at once for each path, so that a slow one does not hold up another. All the paths below
     * prefixes share 64 threads. Another 1,000 requests can wait for 10 seconds, and past that they are shed too. One
     * thread is started with the gate, unless the pool keeps none when idle.
     *
     * <p>A path is matched as the client sent it, without the query. Below a prefix, one that contains {@code ..},
     * {@code %}, {@code ;} or a backslash is not exempt, since a framework might resolve it to somewhere else.
     * Exemptions are data rather than code because they are tested on I/O threads.
     *
     * @param paths each a whole path as clients send it, such as {@code /health}, or a prefix such as {@code
     *     /actuator/*}, which covers {@code /actuator} and everything below it
     */
    public GateOptions withExemptPaths(String... paths) {
        PathPattern[] more = Stream.concat(
                        Arrays.stream(values.exemptPaths),
                        Arrays.stream(CHECK.notNull("exempt paths", paths))
                                .map(path -> PathPattern.ofExemptPath(CHECK, path)))
                .sorted(Comparator.comparing(PathPattern::isPrefix))
                .toArray(PathPattern[]::new);
        return with(copy -> copy.exemptPaths = more);
    }

    /**
     * Returns a copy with a rule for the requests that match a pattern, which is also the route's name. Of several
     * patterns that match, the most specific counts: from the left, a fixed segment goes before a {@code *}. An exempt
     * path goes before any rule.
     *
     * <p>Servers read a path with {@code ..}, {@code %}, {@code ;}, {@code #} or a backslash in different ways. It is
     * matched both with and without its dots resolved, and falls under the tighter limit. It never has {@link
     * Priority#HIGH}: such requests to a {@code /checkout} with that priority form the route {@code /checkout
     * (ambiguous)}, with normal priority and a second allowance of {@code maxConcurrent}.
     *
     * <p>Other requests' routes are learned from their paths. A learned name holds only ASCII letters, digits and a
     * little punctuation. It never holds a query, or a segment that starts with a digit, has more than two digits or is
     * longer than 32 characters. Any other segment is shown only after five requests, and only if it is a usual
     * endpoint such as {@code login}, or fewer than about one request in 16 brings a new word at that place.
     *
     * @param pattern a whole path such as {@code /checkout}, or a prefix such as {@code /reports/*}; a {@code *} before
     *     the end stands for one segment
     * @throws IllegalArgumentException if the pattern or a value is bad, or the pattern has a rule already
     */
    public GateOptions withRoute(String pattern, Consumer<RouteRule> rule) {
        PathPattern parsed = PathPattern.ofRoute(CHECK, pattern);
        DeclaredRoutes more = values.routes.with(CHECK, parsed, RouteRule.keyOf(CHECK, parsed.text(), rule));
        return with(copy -> copy.routes = more);
    }

    /** Returns whether one of the rules covers a request with this path. */
    public boolean hasRuleFor(String path) {
        return values.routes.routeOf(path) != null;
    }

    /**
     * Returns a copy in which this header's values get fair shares of the threads while requests wait. A client that
     * can choose the value can claim many shares, so let a proxy set it. The values are never shown, and are kept only
     * while they have requests.
     */
    public GateOptions withTenantHeader(String name) {
        return with(copy -> copy.tenantHeader = headerName("tenant header", name));
    }

    /** Returns the tenant header, if one has been set. */
    public Optional<String> tenantHeader() {
        return Optional.ofNullable(values.tenantHeader);
    }

    /**
     * Returns a copy in which this header says how many milliseconds the client will wait. A request that cannot start
     * in that time is shed. The header can only shorten the wait, and is ignored unless it is a whole number, 0 or
     * more. With 0, the request is shed at once.
     */
    public GateOptions withDeadlineHeader(String name) {
        return with(copy -> copy.deadlineHeader = headerName("deadline header", name));
    }

    private static String headerName(String setting, String name) {
        return ShedResponse.checkHeaderName(
                CHECK, setting, CHECK.notNull(setting, name).strip());
    }

    /** Returns a copy with another answer for shed requests. */
    public GateOptions withShedResponse(ShedResponse shedResponse) {
        return with(copy -> copy.shedResponse = CHECK.notNull("shedResponse", shedResponse));
    }

    /** Returns the answer for shed requests. */
    public ShedResponse shedResponse() {
        return values.shedResponse;
    }

    /**
     * Returns a copy in which pages from these origins, too, may read the answer to a shed request, with its headers. It
     * implies {@link #withExemptPreflights}. Allowing them the application's own answers is still for the application.
     *
     * <p>A shed request passes none of the application's CORS filters, so without this a page on another origin sees a
     * network failure in place of the answer.
     *
     * @param origins each such as {@code https://app.example.com}, or {@code *} for any that sends no credentials
     */
    public GateOptions withAllowedOrigins(String... origins) {
        return withExemptPreflights().with(copy -> copy.origins = values.origins.with(CHECK, origins));
    }

    /**
     * Returns a copy in which browsers' CORS preflights pass the gate by, up to 16 at once. A page cannot tell a shed
     * preflight from a network failure.
     */
    public GateOptions withExemptPreflights() {
        return with(copy -> copy.exemptsPreflights = true);
    }

    /**
     * Returns a copy with another limit on how long a read or write may wait for a client that sends or takes nothing. The
     * default is 30 seconds, or the server's own limit if one has been set there.
     *
     * <p>While other requests lack a thread or buffer space, a client is also cut off once it has stayed below 240 bytes a
     * second for 5 seconds, or for a sixth of this limit if that is less.
     */
    public GateOptions withClientTimeout(Duration timeout) {
        CHECK.positive("clientTimeout", timeout);
        return with(copy -> copy.clientTimeout = timeout);
    }

    /** Returns the client timeout, if one has been set. */
    public Optional<Duration> clientTimeout() {
        return Optional.ofNullable(values.clientTimeout);
    }

    ShedResponse shedResponseFor(@Nullable String origin) {
        String allowed = values.origins.entryFor(origin);
        // The answer is the same for every user, so credentials reveal nothing.
        return allowed == null ? values.shedResponse : values.shedResponse.readableFrom(allowed, !allowed.equals("*"));
    }

    boolean exemptsPreflights() {
        return values.exemptsPreflights;
    }

    boolean isExemptPreflight(@Nullable String method, Function<String, @Nullable String> headers) {
        return values.exemptsPreflights
                && "OPTIONS".equals(method)
                && headers.apply("Origin") != null
                && headers.apply("Access-Control-Request-Method") != null;
    }

    List<PathPattern> exemptPaths() {
        return List.of(values.exemptPaths);
    }

    /** Returns the pattern that exempts a request, if any does; a whole path goes before a prefix. */
    @Nullable
    PathPattern exemption(@Nullable String target) {
        for (PathPattern path : values.exemptPaths) {
            if (target != null && path.surelyCovers(target)) {
                return path;
            }
        }
        return null;
    }

    void describe(
            Request request,
            @Nullable String target,
            Function<String, @Nullable String> headers,
            LearnedRoutes learned) {
        String tenantHeader = values.tenantHeader;
        String deadlineHeader = values.deadlineHeader;
        request.describe(
                target == null ? RouteKey.OTHER : routeOf(target, learned),
                tenantHeader == null ? null : ClientValues.tenant(headers.apply(tenantHeader)),
                ClientValues.timeoutNanos(deadlineHeader == null ? null : headers.apply(deadlineHeader)));
    }

    private RouteKey routeOf(String target, LearnedRoutes learned) {
        RouteKey declared = values.routes.routeOf(target);
        return declared != null ? declared : learned.routeOf(target);
    }

    private static final class Values {
        PathPattern[] exemptPaths = {};
        boolean exemptsPreflights;
        DeclaredRoutes routes = DeclaredRoutes.NONE;

        @Nullable
        String tenantHeader;

        @Nullable
        String deadlineHeader;

        ShedResponse shedResponse = ShedResponse.defaults();
        Origins origins = Origins.NONE;

        @Nullable
        Duration clientTimeout;

        Values copy() {
            Values copy = new Values();
            copy.exemptPaths = exemptPaths;
            copy.exemptsPreflights = exemptsPreflights;
            copy.routes = routes;
            copy.tenantHeader = tenantHeader;
            copy.deadlineHeader = deadlineHeader;
            copy.shedResponse = shedResponse;
            copy.origins = origins;
            copy.clientTimeout = clientTimeout;
            return copy;
        }
    }
}
