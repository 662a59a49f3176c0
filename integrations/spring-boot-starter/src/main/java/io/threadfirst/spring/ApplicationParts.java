package io.threadfirst.spring;

import jakarta.servlet.Filter;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.servlet.AbstractFilterRegistrationBean;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.boot.web.servlet.ServletContextInitializer;
import org.springframework.boot.web.servlet.ServletContextInitializerBeans;
import org.springframework.context.ApplicationContext;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.util.PatternMatchUtils;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.CorsConfigurationSource;
import org.springframework.web.filter.CorsFilter;
import org.springframework.web.filter.ServerHttpObservationFilter;
import org.springframework.web.servlet.HandlerExecutionChain;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.util.ServletRequestPathUtils;

/** The few parts of the application that may see a shed request. No controller, interceptor or other filter does. */
final class ApplicationParts {
    private final ServletContext servletContext;
    private final String servletPrefix;
    private final List<AbstractFilterRegistrationBean<?>> filters = new ArrayList<>();
    private final @Nullable Mvc mvc;
    private final @Nullable Security security;

    ApplicationParts(ApplicationContext context, ServletContext servletContext) {
        this.servletContext = servletContext;
        this.servletPrefix = ActuatorPaths.segments(ActuatorPaths.servletPath(context.getEnvironment()));
        for (ServletContextInitializer bean : new ServletContextInitializerBeans(context)) {
            if (bean instanceof AbstractFilterRegistrationBean<?> filter && filter.isEnabled()) {
                filters.add(filter);
            }
        }
        this.mvc = ClassPath.has("org.springframework.web.servlet.HandlerMapping") ? new Mvc(context) : null;
        this.security =
                ClassPath.has("org.springframework.security.web.SecurityFilterChain") ? new Security(context) : null;
    }

    StandInRequest standIn(RequestHead head) {
        return new StandInRequest(head, servletContext, servletPrefix);
    }

    /** Returns the filter that records {@code http.server.requests}, if there is one. */
    Optional<Filter> observationFilter() {
        return filters.stream()
                .flatMap(ApplicationParts::plainFilter)
                .filter(ServerHttpObservationFilter.class::isInstance)
                .findFirst();
    }

    private static Stream<Filter> plainFilter(AbstractFilterRegistrationBean<?> registration) {
        return registration instanceof FilterRegistrationBean<?> plain
                ? Stream.ofNullable(plain.getFilter())
                : Stream.empty();
    }

    /** Returns the CORS filters that a request would pass, in their order, Spring Security's included. */
    List<Filter> corsFilters(StandInRequest request) {
        return filters.stream()
                .filter(registration -> covers(registration.getUrlPatterns(), request.pathInApplication()))
                .flatMap(registration ->
                        security != null && "springSecurityFilterChain".equals(registration.getFilterName())
                                ? security.filtersOf(request)
                                : plainFilter(registration))
                .filter(CorsFilter.class::isInstance)
                .toList();
    }

    private static boolean covers(Collection<String> patterns, String path) {
        return patterns.isEmpty()
                || patterns.stream()
                        .anyMatch(
                                pattern -> PatternMatchUtils.simpleMatch(pattern, path) || pattern.equals(path + "/*"));
    }

    /**
     * Looks up a request's handler, which also gives its observation the path's pattern.
     *
     * @return the CORS rules that Spring MVC has for it, if any
     */
    @Nullable
    CorsConfiguration lookUpHandler(StandInRequest request) {
        return mvc != null && request.isForTheDispatcher() ? mvc.lookUp(request) : null;
    }

    /** A class of its own, like the next, since its library may be absent. */
    private static final class Mvc {
        private final List<HandlerMapping> mappings;

        Mvc(ApplicationContext context) {
            mappings = context.getBeanProvider(HandlerMapping.class)
                    .orderedStream()
                    .toList();
        }

        @Nullable
        CorsConfiguration lookUp(HttpServletRequest request) {
            try {
                ServletRequestPathUtils.parseAndCache(request);
                for (HandlerMapping mapping : mappings) {
                    HandlerExecutionChain chain = mapping.getHandler(request);
                    if (chain != null) {
                        return corsOf(chain, request);
                    }
                }
            } catch (Exception refused) {
                ApplicationLog.get().trace("no handler takes this shed request", refused);
            }
            return null;
        }

        private static @Nullable CorsConfiguration corsOf(HandlerExecutionChain chain, HttpServletRequest request) {
            for (HandlerInterceptor interceptor : chain.getInterceptorList()) {
                if (interceptor instanceof CorsConfigurationSource source) {
                    return source.getCorsConfiguration(request);
                }
            }
            return null;
        }
    }

    private static final class Security {
        private final List<SecurityFilterChain> chains;

        Security(ApplicationContext context) {
            chains = context.getBeanProvider(SecurityFilterChain.class)
                    .orderedStream()
                    .toList();
        }

        Stream<Filter> filtersOf(HttpServletRequest request) {
            return chains.stream()
                    .filter(chain -> chain.matches(request))
                    .limit(1)
                    .flatMap(chain -> chain.getFilters().stream());
        }
    }
}
