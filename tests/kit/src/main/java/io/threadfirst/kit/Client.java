package io.threadfirst.kit;

import static io.threadfirst.waiting.Eventually.resultOf;

import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.Connection;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.MultiplexConnectionPool;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.transport.HttpClientTransportOverHTTP;
import org.eclipse.jetty.http2.client.HTTP2Client;
import org.eclipse.jetty.http2.client.transport.HttpClientTransportOverHTTP2;
import org.eclipse.jetty.io.ArrayByteBufferPool;
import org.eclipse.jetty.io.ByteBufferPool;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/**
 * An ordinary client of one server, for tests that read the same on every protocol. Concurrent calls share one connection on
 * HTTP/2, and have one each on HTTP/1.1.
 */
public final class Client implements AutoCloseable {
    private static final ByteBufferPool BUFFERS = new ArrayByteBufferPool();
    private static final Executor THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, LogWatch.CLIENT_THREAD);
        thread.setDaemon(true);
        return thread;
    });

    private final Queue<SelectableChannel> connections = new ConcurrentLinkedQueue<>();
    private final HttpClient http;
    private final String origin;

    public Client(Protocol protocol, int port) {
        ClientConnector connector = new ClientConnector() {
            @Override
            protected EndPoint newEndPoint(SelectableChannel channel, ManagedSelector selector, SelectionKey key) {
                connections.add(channel);
                return super.newEndPoint(channel, selector, key);
            }
        };
        connector.setExecutor(THREADS);
        connector.setByteBufferPool(BUFFERS);
        connector.setSelectors(1);
        SslContextFactory.Client tls = new SslContextFactory.Client();
        if (protocol.isSecure()) {
            tls.setSslContext(Tls.CONTEXT);
            connector.setSslContextFactory(tls);
        }
        http = new HttpClient(protocol.isHttp2() ? http2(connector) : new HttpClientTransportOverHTTP(connector));
        http.setMaxConnectionsPerDestination(1_000);
        http.setIdleTimeout(0);
        origin = (protocol.isSecure() ? "https" : "http") + "://127.0.0.1:" + port;
        LifeCycle.start(http);
    }

    private static HttpClientTransportOverHTTP2 http2(ClientConnector connector) {
        HttpClientTransportOverHTTP2 transport = new HttpClientTransportOverHTTP2(new HTTP2Client(connector));
        transport.setConnectionPoolFactory(destination -> new MultiplexConnectionPool(destination, 1, 1) {
            /** After a GOAWAY, Jetty's client would close the connection when one stream ends, cutting off the rest. */
            @Override
            public boolean release(Connection connection) {
                return super.release(connection) || !connection.isClosed();
            }
        });
        return transport;
    }

    public Call get(String target) {
        return send(target, request -> {});
    }

    /** Sends {@code prefix/0}, {@code prefix/1} and so on, all at once. */
    public List<Call> getAll(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> get(prefix + "/" + i)).toList();
    }

    public Call post(String target, byte[] body) {
        return post(target, new BytesRequestContent(body));
    }

    public Call post(String target, Request.Content body) {
        return send(target, request -> request.method("POST").body(body));
    }

    public Call send(String target, Consumer<Request> details) {
        Request request = http.newRequest(origin + target);
        details.accept(request);
        return new Call(request);
    }

    /** Returns when the response has begun, and never reads its body. */
    public void getWithoutReading(String target) {
        CompletableFuture<Void> begun = new CompletableFuture<>();
        http.newRequest(origin + target)
                .onResponseContentSource((response, body) -> begun.complete(null))
                .send(result -> {});
        resultOf(begun);
    }

    public int connectionsOpened() {
        return connections.size();
    }

    public long connectionsOpen() {
        return connections.stream().filter(SelectableChannel::isOpen).count();
    }

    /** Closes the connections, whatever is pending on them. */
    @Override
    public void close() {
        LifeCycle.stop(http);
    }
}
