package io.threadfirst.undertow;

import io.undertow.server.Connectors;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http2.Http2ServerConnection;
import org.xnio.IoUtils;

/** Ends exchanges that Undertow would leave open, so that a graceful stop would wait for them for ever. */
final class Exchanges {
    private Exchanges() {}

    /** Ends an exchange whose client is gone. An HTTP/1 connection is closed, and an HTTP/2 one goes on. */
    static void abandon(HttpServerExchange exchange) {
        if (!(exchange.getConnection() instanceof Http2ServerConnection)) {
            exchange.setPersistent(false);
            IoUtils.safeClose(exchange.getConnection());
        }
        Connectors.terminateRequest(exchange);
        Connectors.terminateResponse(exchange);
    }
}
