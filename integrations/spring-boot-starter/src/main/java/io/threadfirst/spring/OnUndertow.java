package io.threadfirst.spring;

import io.threadfirst.undertow.ThreadFirstUndertow;
import io.undertow.Undertow;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.servlet.api.DeploymentInfo;
import io.undertow.util.HeaderValues;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.boot.web.embedded.undertow.UndertowServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.xnio.XnioWorker;

/** Puts the pool and the gate on Boot's Undertow, and ends the worker, which Boot does only for its own. */
final class OnUndertow implements WebServerFactoryCustomizer<UndertowServletWebServerFactory> {
    private final Protection protection;

    // Set while the server is made, and read under the protection's lock.
    private @Nullable XnioWorker worker;
    private @Nullable Continuations continuations;
    private @Nullable HttpHandler gate;

    OnUndertow(Protection protection) {
        this.protection = protection;
    }

    @Override
    public void customize(UndertowServletWebServerFactory factory) {
        factory.addBuilderCustomizers(this::installWorker);
        factory.addDeploymentInfoCustomizers(this::installGate);
        protection.afterServer(this::close);
    }

    private void installWorker(Undertow.Builder builder) {
        if (new DirectFieldAccessor(builder).getPropertyValue("worker") == null) {
            worker = ThreadFirstUndertow.installWorker(protection.pool(ServerKind.UNDERTOW), builder);
        }
    }

    private void installGate(DeploymentInfo deployment) {
        // With virtual threads on, Boot sets one that takes requests off the pool.
        deployment.setExecutor(null);
        if (worker != null && deployment.getAsyncExecutor() == null) {
            continuations = new Continuations(protection.pool(ServerKind.UNDERTOW));
            deployment.setAsyncExecutor(continuations);
        }
        deployment.addInitialHandlerChainWrapper(next -> gateBefore(next, deployment.getContextPath()));
    }

    private HttpHandler gateBefore(HttpHandler next, String contextPath) {
        if (next.getClass().getPackageName().equals(ThreadFirstUndertow.class.getPackageName())) {
            protection.leaveToTheApplication();
            return next;
        }
        HttpHandler ours = ThreadFirstUndertow.gate(
                protection.pool(ServerKind.UNDERTOW),
                next,
                protection.gateFor("Undertow", contextPath),
                protection.shedHandler(OnUndertow::headOf));
        gate = ours;
        return ours;
    }

    /** Ending the worker closes the connections, so the clients first get time to read their answers. */
    private void close(Duration timeout) throws InterruptedException {
        try {
            if (gate != null) {
                ThreadFirstUndertow.drain(gate, timeout);
            }
        } finally {
            if (worker != null) {
                worker.shutdown();
            }
            if (continuations != null) {
                continuations.close();
            }
        }
    }

    private static RequestHead headOf(HttpServerExchange exchange) {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        for (HeaderValues header : exchange.getRequestHeaders()) {
            header.forEach(value -> headers.add(Map.entry(header.getHeaderName().toString(), value)));
        }
        String target = exchange.getRequestURI();
        return new RequestHead(
                exchange.getRequestMethod().toString(),
                exchange.getRequestScheme(),
                exchange.getHostName(),
                exchange.getHostPort(),
                exchange.isHostIncludedInRequestURI() ? target.replaceFirst("^[^/]*//[^/]*", "") : target,
                exchange.getQueryString().isEmpty() ? null : exchange.getQueryString(),
                exchange.getProtocol().toString(),
                exchange.getSourceAddress().getHostString(),
                headers);
    }
}
