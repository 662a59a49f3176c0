package io.threadfirst.spring;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;
import org.springframework.web.util.UriUtils;

/**
 * Finds where Boot will put its probes and its metrics on the main server. It reads the properties, because the server is
 * made before the endpoints may be.
 */
final class ActuatorPaths {
    private static final String MAIN_SERVER = "server:";
    private static final int DEFAULT_PORT = 8080;

    private final Environment environment;
    private final String servlet;

    private ActuatorPaths(Environment environment, String contextPath) {
        this.environment = environment;
        this.servlet = contextPath + segments(servletPath(environment));
    }

    static List<String> of(Environment environment, String contextPath) {
        if (!ClassPath.has("org.springframework.boot.actuate.endpoint.EndpointId")) {
            return List.of();
        }
        ActuatorPaths paths = new ActuatorPaths(environment, contextPath);
        return Stream.concat(paths.endpoints(), paths.additional()).toList();
    }

    static String servletPath(Environment environment) {
        return Property.read(environment, "spring.mvc.servlet.path", String.class)
                .orElse("");
    }

    /** Returns a path as clients send it, with a slash before each segment and none at the end. */
    static String segments(String path) {
        String inner = path.strip().replaceAll("^/+|[/*]+$", "");
        return inner.isEmpty() ? "" : "/" + UriUtils.encodePath(inner, StandardCharsets.UTF_8);
    }

    private Stream<String> endpoints() {
        if (!sharesTheMainServer()) {
            return Stream.empty();
        }
        String base = servlet + segments(text("management.endpoints.web.base-path", "/actuator"));
        return Stream.of("health", "prometheus", "metrics").map(id -> {
            String mapped = segments(text("management.endpoints.web.path-mapping." + id, id));
            // Mapped to the root, a prefix would cover the whole application.
            return base + mapped + (mapped.isEmpty() && base.equals(servlet) ? "/" : "/*");
        });
    }

    private boolean sharesTheMainServer() {
        Property<Integer> own = Property.read(environment, "management.server.port", Integer.class);
        int main = Property.read(environment, "server.port", Integer.class).orElse(DEFAULT_PORT);
        return !own.isSet() || (main > 0 && own.orElse(0) == main);
    }

    private Stream<String> additional() {
        String health = "management.endpoint.health.";
        boolean probes = Property.read(environment, health + "probes.add-additional-paths", Boolean.class)
                .orElse(false);
        Stream<String> ofGroups = Binder.get(environment)
                .bind(health + "group", Bindable.mapOf(String.class, Group.class))
                .orElse(Map.of())
                .values()
                .stream()
                .map(group -> group.additionalPath().strip())
                .filter(path -> StringUtils.startsWithIgnoreCase(path, MAIN_SERVER))
                .map(path -> path.substring(MAIN_SERVER.length()));
        return Stream.concat(probes ? Stream.of("livez", "readyz") : Stream.empty(), ofGroups)
                .map(path -> servlet + segments(path));
    }

    /** Unlike our own properties, these have a meaning when they are blank. */
    private String text(String name, String fallback) {
        return Binder.get(environment).bind(name, String.class).orElse(fallback);
    }

    record Group(String additionalPath) {}
}
