package io.threadfirst.spring;

import static io.threadfirst.spring.Property.ours;

import io.threadfirst.GateOptions;
import io.threadfirst.RouteRule;
import io.threadfirst.ShedResponse;
import java.util.List;
import java.util.function.Consumer;

/** Turns the properties into a gate's options. Their paths are within the application, as in a controller. */
final class GateSettings {
    private final String contextPath;
    private GateOptions options = GateOptions.defaults().withExemptPreflights();
    private ShedResponse answer = ShedResponse.defaults();

    private GateSettings(String contextPath) {
        this.contextPath = contextPath;
    }

    /** {@code contextPath} is as clients send it: empty, or with no final slash. */
    static GateOptions of(ThreadFirstProperties properties, String contextPath) {
        GateSettings settings = new GateSettings(contextPath);
        settings.read(properties);
        return settings.options;
    }

    private void read(ThreadFirstProperties properties) {
        for (String given : properties.exemptPaths()) {
            ours("exempt-paths", given)
                    .giveTo(path -> whole(path).forEach(it -> options = options.withExemptPaths(it)));
        }
        for (int i = 0; i < properties.routes().size(); i++) {
            route("routes[" + i + "].", properties.routes().get(i));
        }
        for (String given : properties.allowedOrigins()) {
            ours("allowed-origins", given).giveTo(origin -> options = options.withAllowedOrigins(origin));
        }
        ours("tenant-header", properties.tenantHeader()).giveTo(name -> options = options.withTenantHeader(name));
        ours("deadline-header", properties.deadlineHeader()).giveTo(name -> options = options.withDeadlineHeader(name));
        ours("client-timeout", properties.clientTimeout()).giveTo(limit -> options = options.withClientTimeout(limit));
        shedResponse(properties.shedResponse());
    }

    private void route(String prefix, ThreadFirstProperties.Route route) {
        Consumer<RouteRule> settings = rule -> {
            ours(prefix + "max-concurrent", route.maxConcurrent()).giveTo(rule::maxConcurrent);
            ours(prefix + "max-queue-wait", route.maxQueueWait()).giveTo(rule::maxQueueWait);
            ours(prefix + "priority", route.priority()).giveTo(rule::priority);
        };
        Property<String> path = ours(prefix + "path", route.path());
        if (!path.isSet()) {
            throw path.invalid("each route needs a path");
        }
        path.giveTo(given -> whole(given).forEach(pattern -> options = options.withRoute(pattern, settings)));
    }

    private void shedResponse(ThreadFirstProperties.Answer given) {
        String prefix = "shed-response.";
        ours(prefix + "status", given.status()).giveTo(status -> answer = answer.withStatus(status));
        ours(prefix + "retry-after", given.retryAfter()).giveTo(delay -> answer = answer.withRetryAfter(delay));
        ours(prefix + "body", given.body())
                .giveTo(body -> ours(prefix + "content-type", given.contentType())
                        .giveTo(type -> answer = answer.withBody(type, body)));
        given.headers()
                .forEach((name, value) ->
                        ours(prefix + "headers." + name, value).giveTo(it -> answer = answer.withHeader(name, it)));
        options = options.withShedResponse(answer);
    }

    /** Returns what a Spring pattern can mean to the gate. One that begins like the context path may include it. */
    private List<String> whole(String given) {
        String pattern = given.strip()
                .replaceFirst("^(?!/)", "/")
                .replaceFirst("/\\*\\*$", "/*")
                .replaceAll("(?<=/)\\{[^/]+\\}(?=/|$)", "*");
        boolean ambiguous = !contextPath.isEmpty() && pattern.startsWith(contextPath + "/");
        return ambiguous ? List.of(contextPath + pattern, pattern) : List.of(contextPath + pattern);
    }
}
