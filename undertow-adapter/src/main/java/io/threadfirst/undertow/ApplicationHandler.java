package io.threadfirst.undertow;

import io.threadfirst.RequestGate;
import io.undertow.server.ConduitWrapper;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import org.xnio.Options;
import org.xnio.conduits.ConduitStreamSourceChannel;
import org.xnio.conduits.StreamSinkConduit;
import org.xnio.conduits.StreamSourceConduit;

/** Calls the application's handler on a worker: in blocking mode, with limits on its waits, and counting its failures. */
final class ApplicationHandler implements HttpHandler {
    private final HttpHandler next;
    private final RequestGate gate;
    private final ConduitWrapper<StreamSourceConduit> watchReads;
    private final ConduitWrapper<StreamSinkConduit> watchWrites;

    ApplicationHandler(HttpHandler next, RequestGate gate, ClientTimeouts timeouts) {
        this.next = next;
        this.gate = gate;
        this.watchReads = (source, exchange) ->
                new WatchedSource(source.create(), exchange, new ClientWait(timeouts, exchange, Options.READ_TIMEOUT));
        this.watchWrites = (sink, exchange) -> new WatchedSink(
                sink.create(), exchange.getConnection(), new ClientWait(timeouts, exchange, Options.WRITE_TIMEOUT));
    }

    @Override
    public void handleRequest(HttpServerExchange exchange) throws Exception {
        if (!exchange.isBlocking()) {
            exchange.startBlocking();
        }
        if (!exchange.isRequestComplete() && exchange.isRequestChannelAvailable()) {
            watchReads(exchange);
        }
        if (exchange.isResponseChannelAvailable()) {
            exchange.addResponseWrapper(watchWrites);
        }
        boolean failed = true;
        try {
            next.handleRequest(exchange);
            failed = ServletFailures.servletThrew(exchange);
        } finally {
            // Undertow has yet to drain the request and end the response, which an interrupt would fail.
            Thread.interrupted();
            if (failed) {
                gate.recordFailure();
            }
        }
    }

    private void watchReads(HttpServerExchange exchange) {
        try {
            exchange.addRequestWrapper(watchReads);
        } catch (IllegalStateException readAndPutBack) {
            // An outer handler has buffered the start of the body, so the wrappers have been applied already.
            ConduitStreamSourceChannel source = RequestBodies.sourceOf(exchange);
            source.setConduit(watchReads.wrap(source::getConduit, exchange));
        }
    }
}
