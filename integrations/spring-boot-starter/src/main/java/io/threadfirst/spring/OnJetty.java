package io.threadfirst.spring;

import io.threadfirst.GateOptions;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.jetty.ThreadFirstJetty;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.ContextHandler;
import org.eclipse.jetty.util.thread.ThreadPool;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jetty.JettyWebServerFactory;
import org.springframework.boot.web.embedded.jetty.JettyServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;

/** Puts the pool and the gate on Boot's Jetty. Boot 4 has moved the factory, so there is a customizer for each line. */
final class OnJetty {
    private OnJetty() {}

    record Boot3(Protection protection) implements WebServerFactoryCustomizer<JettyServletWebServerFactory> {
        @Override
        public void customize(JettyServletWebServerFactory factory) {
            install(protection, factory.getThreadPool(), factory::setThreadPool)
                    .ifPresent(gate -> factory.addServerCustomizers(gate::accept));
        }
    }

    record Boot4(Protection protection) implements WebServerFactoryCustomizer<JettyWebServerFactory> {
        @Override
        public void customize(JettyWebServerFactory factory) {
            install(protection, factory.getThreadPool(), factory::setThreadPool)
                    .ifPresent(gate -> factory.addServerCustomizers(gate::accept));
        }
    }

    /** Sets the thread pool, and returns what adds the gate, unless the application has done this itself. */
    private static Optional<Consumer<Server>> install(
            Protection protection, @Nullable ThreadPool current, Consumer<ThreadPool> replace) {
        if (current != null && current.getClass().getPackageName().equals(ThreadFirstJetty.class.getPackageName())) {
            protection.leaveToTheApplication();
            return Optional.empty();
        }
        ThreadFirstExecutor pool = protection.pool(ServerKind.JETTY);
        replace.accept(ThreadFirstJetty.threadPool(pool));
        return Optional.of(server -> {
            GateOptions options = protection.gateFor(
                    "Jetty", server.getDescendant(ContextHandler.class).getContextPath());
            server.insertHandler(ThreadFirstJetty.gate(pool, options, protection.shedHandler(OnJetty::headOf)));
        });
    }

    private static RequestHead headOf(Request request) {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        for (HttpField field : request.getHeaders()) {
            headers.add(Map.entry(field.getName(), Objects.requireNonNullElse(field.getValue(), "")));
        }
        return new RequestHead(
                request.getMethod(),
                request.isSecure() ? "https" : "http",
                Request.getServerName(request),
                Request.getServerPort(request),
                Objects.requireNonNullElse(request.getHttpURI().getPath(), ""),
                request.getHttpURI().getQuery(),
                request.getConnectionMetaData().getProtocol(),
                Request.getRemoteAddr(request),
                headers);
    }
}
