package io.threadfirst.jetty;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.inBackground;
import static io.threadfirst.waiting.Eventually.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.Fixture;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.RawHttp1.Reply;
import io.threadfirst.kit.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http2.server.HTTP2CServerConnectionFactory;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** Real Jetty servers, which must leave the pool running and none of their own threads. */
abstract class JettyFixture extends Fixture {
    static final String WORKER = "api-\\d+";
    static final String SIDE_LANE = "api-jetty-side-\\d+";
    static final String IO_LANE = "api-jetty-io-\\d+";

    final HttpConfiguration http = new HttpConfiguration();
    Server server;
    ServerConnector connector;

    JettyFixture() {
        atEnd(() -> {
            assertThat(pool.isShutdown()).as("the pool is only borrowed").isFalse();
            until(() -> threadsNamed("api-jetty-.*").isEmpty());
        });
    }

    @Override
    protected int port() {
        return connector.getLocalPort();
    }

    void serve(int maxThreads, int queueCapacity, Handler handler) throws Exception {
        start(ThreadFirstJetty.server(pool(maxThreads, queueCapacity), handler));
    }

    Server withoutGate(Handler handler) {
        Server plain = new Server(ThreadFirstJetty.threadPool(pool));
        plain.setHandler(handler);
        return plain;
    }

    void start(Server unstarted) throws Exception {
        listen(unstarted, 1).start();
    }

    /** Adds a connector for HTTP/1.1 and clear-text HTTP/2. */
    Server listen(Server unstarted, int selectors) {
        server = unstarted;
        HTTP2CServerConnectionFactory http2 = new HTTP2CServerConnectionFactory(http);

        connector = new ServerConnector(server, 1, selectors, new HttpConnectionFactory(http), http2);
        connector.setHost(InetAddress.getLoopbackAddress().getHostAddress());
        server.addConnector(connector);
        atEnd(() -> clock.advanceDuring(unstarted::stop));
        return server;
    }

    /** Adds a second connector, for HTTP/1.1 over TLS. */
    ServerConnector listenSecurely() {
        SslContextFactory.Server tls = new SslContextFactory.Server();
        tls.setSslContext(Tls.CONTEXT);
        ServerConnector secure = new ServerConnector(server, 1, 1, tls);
        secure.setHost(InetAddress.getLoopbackAddress().getHostAddress());
        server.addConnector(secure);
        return secure;
    }

    /** Sends a whole request before it reads, and returns the start of the status line. */
    static String exchangeSecurely(ServerConnector secure, String request) throws IOException {
        try (Socket socket = Tls.CONTEXT.getSocketFactory().createSocket(secure.getHost(), secure.getLocalPort())) {
            socket.setSoTimeout((int) PATIENCE.toMillis());
            socket.getOutputStream()
                    .write(request.replace("localhost", secure.getHost()).getBytes(UTF_8));
            return new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
        }
    }

    RawHttp1 send(String path) throws IOException {
        return connect().get(path);
    }

    Reply get(String path) throws IOException {
        return send(path).reply();
    }

    /** Sends requests that stay until {@link #release}, and returns once the pool has them all. */
    List<RawHttp1> hold(int requests) throws IOException {
        List<RawHttp1> sent = new ArrayList<>();
        for (int i = 1; i <= requests; i++) {
            sent.add(admit("/hold"));
            until(() -> held.get() >= pool.getActiveCount());
        }
        return sent;
    }

    /** Does what Jetty's scheduler does at the idle timeout of a connection that has a request, which runs in real time. */
    void expireIdleTimeout(RawHttp1 client) {
        assertThat(connector.getConnectedEndPoints())
                .filteredOn(endPoint ->
                        ((InetSocketAddress) endPoint.getRemoteSocketAddress()).getPort() == client.getLocalPort())
                .singleElement()
                .satisfies(endPoint -> endPoint.getConnection().onIdleExpired(new TimeoutException("idle timeout")));
    }

    Future<Void> stopInBackground() {
        return inBackground(server::stop);
    }

    /** Answers with its thread's name; for {@code /hold}, only after {@link #release}. */
    Handler app() {
        return handler((request, response, callback) -> {
            if (request.getHttpURI().getPath().endsWith("/hold")) {
                awaitRelease();
            }
            Content.Sink.write(response, true, threadName(), callback);
        });
    }

    interface Body {
        void handle(Request request, Response response, Callback callback) throws Exception;
    }

    static Handler handler(Body body) {
        return new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) throws Exception {
                body.handle(request, response, callback);
                return true;
            }
        };
    }

    static String threadName() {
        return Thread.currentThread().getName();
    }

    /** Judges by the stack, so that it holds whichever pool the thread is from. */
    static boolean onSelector() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().endsWith(".AdaptiveExecutionStrategy")));
    }
}
