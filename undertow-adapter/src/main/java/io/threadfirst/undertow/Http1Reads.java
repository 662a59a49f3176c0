package io.threadfirst.undertow;

import static java.util.Objects.requireNonNull;

import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http.HttpServerConnection;
import io.undertow.util.Headers;
import io.undertow.util.Methods;
import java.lang.reflect.Method;
import org.xnio.ChannelListener;
import org.xnio.conduits.ConduitStreamSourceChannel;

/** Keeps an HTTP/1 connection's reading cheap, and out of the pool, when its exchanges end off the I/O thread. */
final class Http1Reads {
    private static final Method READ_LISTENER = NonPublicMembers.method(HttpServerConnection.class, "getReadListener");

    private Http1Reads() {}

    /**
     * Undoes the suspension of reads with which Undertow begins each request. Left in place until a worker lifts it, it
     * costs two {@code epoll_ctl} calls and a selector wake-up; lifted before the next select, it costs nothing. Should
     * bytes arrive early, Undertow's read listener sees that a request is running and suspends reads itself. With an
     * empty handler it gives 1.3 times the throughput at 64 connections, and 1.5 times at 3.
     */
    static void keepResumed(HttpServerExchange exchange) {
        if (exchange.getConnection() instanceof HttpServerConnection connection
                && exchange.isInIoThread()
                && awaitsNextRequest(exchange, connection)
                && connection.getChannel().getSourceChannel().getReadListener() != null) {
            connection.getOriginalSourceConduit().resumeReads();
        }
    }

    /**
     * Resumes reads as soon as a body has been read. Undertow does it later, under a spin lock, where the I/O thread that
     * it wakes can take the core and spin. With 1 MB uploads this gives 1.25 times the throughput.
     */
    @SuppressWarnings("unchecked")
    static void resumeAfterBody(HttpServerExchange exchange) {
        // Once the response is out, the connection may be on its next request.
        if (exchange.getConnection() instanceof HttpServerConnection connection
                && !exchange.isResponseStarted()
                && awaitsNextRequest(exchange, connection)) {
            // Undertow has removed it. With none, XNIO would suspend reads without that lock, perhaps for good.
            var listener =
                    (ChannelListener<ConduitStreamSourceChannel>) NonPublicMembers.call(READ_LISTENER, connection);
            connection.getChannel().getSourceChannel().setReadListener(requireNonNull(listener));
            connection.getOriginalSourceConduit().resumeReads();
        }
    }

    private static boolean awaitsNextRequest(HttpServerExchange exchange, HttpServerConnection connection) {
        return exchange.isRequestComplete()
                && exchange.isPersistent()
                && connection.getExtraBytes() == null
                // TLS and timeouts wrap the socket's conduit, and rely on the suspension.
                && Sockets.readsDirectly(connection)
                && !exchange.getRequestHeaders().contains(Headers.UPGRADE)
                && !exchange.getRequestMethod().equals(Methods.CONNECT);
    }

    /**
     * Has the I/O thread parse the next pipelined request. Undertow would ask the worker, where that task would wait
     * without a deadline, and then occupy the slot that its own request needs.
     */
    static void readPipelinedOnIoThread(HttpServerExchange ending) {
        if (ending.getConnection() instanceof HttpServerConnection connection
                && connection.getExtraBytes() != null
                && ending.getDispatchExecutor() == null) {
            // A handler may still dispatch after its exchange has ended, and that must stay off the I/O thread.
            ending.setDispatchExecutor(task -> {
                if (task instanceof ChannelListener) {
                    connection.getIoThread().execute(task);
                } else {
                    connection.getWorker().execute(task);
                }
            });
        }
    }
}
