package io.threadfirst.examples;

import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.undertow.ThreadFirstUndertow;
import io.threadfirst.undertow.UndertowServer;
import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.server.HttpHandler;
import io.undertow.util.Headers;
import java.net.InetSocketAddress;

/** Undertow on a thread-first pool, with HTTP/1.1 and cleartext HTTP/2. */
final class UndertowExample {
    private UndertowExample() {}

    static RunningServer start(ThreadFirstExecutor pool, InetSocketAddress address, Application application) {
        Undertow.Builder builder = Undertow.builder()
                .addHttpListener(address.getPort(), address.getAddress().getHostAddress())
                .setServerOption(UndertowOptions.ENABLE_HTTP2, true);
        UndertowServer server = ThreadFirstUndertow.server(pool, builder, handler(application), Routes.GATE);
        server.start();
        return new RunningServer(server.address(), server::close);
    }

    /** An ordinary Undertow handler. It runs on the pool, so it may block, and needs no dispatch of its own. */
    private static HttpHandler handler(Application application) {
        return exchange -> {
            Reply reply =
                    application.answer(exchange.getRequestURI(), exchange.getQueryString(), exchange.getInputStream());
            exchange.setStatusCode(reply.status());
            exchange.getResponseHeaders().put(Headers.CONTENT_TYPE, reply.contentType());
            exchange.getResponseSender().send(reply.body());
        };
    }
}
