package io.threadfirst.undertow;

import static java.util.Objects.requireNonNull;

import io.undertow.server.HttpServerExchange;
import io.undertow.server.ServerConnection;
import java.lang.reflect.Method;
import org.xnio.conduits.ConduitStreamSourceChannel;

/** Finds a request's body beneath the exchange, which hands out its channel only once, and with every handler's wrappers. */
final class RequestBodies {
    private static final Method GET_SOURCE = NonPublicMembers.method(ServerConnection.class, "getSourceChannel");

    private RequestBodies() {}

    static ConduitStreamSourceChannel sourceOf(HttpServerExchange exchange) {
        return (ConduitStreamSourceChannel) requireNonNull(NonPublicMembers.call(GET_SOURCE, exchange.getConnection()));
    }
}
