package io.threadfirst.undertow;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.GateOptions;
import io.threadfirst.PoolBuilder;
import io.threadfirst.kit.Fixture;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.Tls;
import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.xnio.XnioIoThread;
import org.xnio.XnioWorker;

/** A real Undertow server. A test must leave the pool with no work, even while its clients are still connected. */
abstract class UndertowFixture extends Fixture {
    static final String LOOPBACK = "127.0.0.1";

    /** Held, because the logging framework forgets the level of a logger that nobody holds. */
    private static final Logger UNDERTOW_LOG = Logger.getLogger("io.undertow");

    static {
        UNDERTOW_LOG.setLevel(Level.WARNING);
    }

    final Undertow.Builder builder =
            Undertow.builder().addHttpListener(0, LOOPBACK).setServerOption(UndertowOptions.ENABLE_HTTP2, true);
    final List<String> handled = new CopyOnWriteArrayList<>();
    UndertowServer server;
    InetSocketAddress address;

    /** Answers with the request's path. Paths under {@code /hold} first wait for {@link #release}. */
    void echoPath(HttpServerExchange exchange) throws InterruptedException {
        assertThat(XnioIoThread.currentThread()).isNull();
        handled.add(exchange.getRequestPath());
        if (exchange.getRequestPath().startsWith("/hold")) {
            awaitRelease();
        }
        exchange.getResponseSender().send(exchange.getRequestPath());
    }

    void serve(PoolBuilder limits) {
        serve(limits, this::echoPath);
    }

    void serve(PoolBuilder limits, HttpHandler handler) {
        serve(limits, handler, GateOptions.defaults());
    }

    void serve(PoolBuilder limits, HttpHandler handler, GateOptions options) {
        pool = limits.build();
        server = ThreadFirstUndertow.server(pool, builder, handler, options);
        atEnd(() -> server.stop(Duration.ZERO));
        address = server.start().address();
    }

    /** Starts a plain Undertow on the adapter's worker and buffers, as a framework would. Set {@link #pool} first. */
    XnioWorker assemble(HttpHandler root) {
        XnioWorker worker = ThreadFirstUndertow.worker(pool);
        atEnd(worker::shutdown);
        Undertow undertow = builder.setWorker(worker)
                .setByteBufferPool(ThreadFirstUndertow.bufferPool(pool))
                .setHandler(root)
                .build();
        undertow.start();
        atEnd(undertow::stop);
        address = (InetSocketAddress) undertow.getListenerInfo().get(0).getAddress();
        return worker;
    }

    /** Gets one more thread stuck in a handler, and returns that request's connection. */
    RawHttp1 hold() throws IOException {
        int before = handled.size();
        RawHttp1 client = connect().get("/hold");
        until(() -> handled.size() > before);
        return client;
    }

    FrameClient connectFrames(int window) throws IOException {
        return closeLater(new FrameClient(port(), window));
    }

    Socket connectSocket() throws IOException {
        return connect(new Socket(), address);
    }

    /** Connects to the server's second listener. */
    Socket connectTls(String version) throws IOException {
        SSLSocket socket = (SSLSocket) Tls.CONTEXT.getSocketFactory().createSocket();
        socket.setEnabledProtocols(new String[] {version});
        return connect(socket, (InetSocketAddress)
                server.undertow().getListenerInfo().get(1).getAddress());
    }

    private Socket connect(Socket socket, InetSocketAddress to) throws IOException {
        closeLater(socket).setSoTimeout((int) PATIENCE.toMillis());
        socket.setReceiveBufferSize(64 * 1024);
        socket.connect(to);
        return socket;
    }

    /** Advances the clock until so many clients have been cut off, and waits until their threads are free. */
    void awaitCut(int clients) {
        advanceUntilClientTimeouts(clients);
        awaitIdle();
    }

    @Override
    protected int port() {
        return address.getPort();
    }

    @AfterEach
    void allWorkEnds() {
        release();
        awaitIdle();
    }
}
