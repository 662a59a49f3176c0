package io.threadfirst.jetty;

import java.util.List;
import java.util.Set;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.server.handler.StatisticsHandler;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a gate may call itself non-blocking. That makes Jetty read each request on the selector, which is the
 * fast way, but it puts everything that comes before the gate on the selector too.
 */
final class SelectorSafety {
    /** Frameworks put these outermost for their graceful shutdown. They only count. */
    private static final Set<Class<?>> HARMLESS_WRAPPERS = Set.of(GracefulHandler.class, StatisticsHandler.class);

    /**
     * Error handlers, customizers and listeners that neither block nor call the application. A subclass may do either,
     * and so do some of Jetty's own, such as {@code ReHandlingErrorHandler}.
     */
    private static final Set<String> HARMLESS_HOOKS = Set.of(
            "org.eclipse.jetty.http.ComplianceViolation$CapturingListener",
            "org.eclipse.jetty.http2.server.AuthorityCustomizer",
            "org.eclipse.jetty.http2.server.HTTP2ServerConnectionFactory$AltSvcCustomizer",
            "org.eclipse.jetty.server.ForwardedRequestCustomizer",
            "org.eclipse.jetty.server.HostHeaderCustomizer",
            "org.eclipse.jetty.server.ProxyCustomizer",
            "org.eclipse.jetty.server.SecureRequestCustomizer",
            "org.eclipse.jetty.server.Server$DynamicErrorHandler",
            "org.eclipse.jetty.server.handler.ErrorHandler");

    private SelectorSafety() {}

    /** Returns whether every request reaches the gate, with no application handler on the way. */
    static boolean isOutermost(Server server, Handler gate) {
        Handler handler = server.getHandler();
        while (handler instanceof Handler.Wrapper wrapper && HARMLESS_WRAPPERS.contains(wrapper.getClass())) {
            handler = wrapper.getHandler();
        }
        return handler == gate;
    }

    /** Returns what keeps requests from being read on the selector, or null if nothing does. */
    static @Nullable String obstacle(Server server, Handler.Wrapper gate, List<Connector> connectors) {
        if (!isOutermost(server, gate)) {
            return "the gate is not the outermost handler";
        }
        if (server.isDynamic() || gate.isDynamic()) {
            return "the server is dynamic";
        }
        // A started non-blocking server refuses to have a blocking handler added anywhere, even behind the gate.
        for (Handler.AbstractContainer container : gate.getDescendants(Handler.AbstractContainer.class)) {
            if (container.isDynamic()) {
                return container.getClass().getName() + " is dynamic";
            }
        }
        if (server.getRequestLog() != null && !RequestLogs.isHarmless(server.getRequestLog())) {
            return "the server has a custom request log";
        }
        // It answers requests that Jetty turns down before they reach any handler.
        if (server.getErrorHandler() != null && isUnknown(server.getErrorHandler())) {
            return "the server has a custom error handler";
        }
        for (Connector connector : connectors) {
            for (ConnectionFactory factory : connector.getConnectionFactories()) {
                String obstacle = obstacle(factory);
                if (obstacle != null) {
                    return obstacle;
                }
            }
        }
        return null;
    }

    private static @Nullable String obstacle(ConnectionFactory factory) {
        if (factory instanceof HttpConfiguration.ConnectionFactory http) {
            HttpConfiguration configuration = http.getHttpConfiguration();
            if (configuration.getCustomizers().stream().anyMatch(SelectorSafety::isUnknown)) {
                return "a connector has a custom request customizer";
            }
            if (configuration.getComplianceViolationListeners().stream().anyMatch(SelectorSafety::isUnknown)) {
                return "a connector has a custom compliance listener";
            }
        }
        if (factory instanceof SslConnectionFactory ssl) {
            SslContextFactory.Server tls = ssl.getSslContextFactory();
            // The check can call a custom trust manager, or fetch revocation data.
            if (tls.getNeedClientAuth() || tls.getWantClientAuth()) {
                return "a connector checks client certificates";
            }
        }
        return null;
    }

    private static boolean isUnknown(Object hook) {
        return !HARMLESS_HOOKS.contains(hook.getClass().getName());
    }
}
