package io.threadfirst.servers;

import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.Tls;
import io.threadfirst.loadkit.Loopback;
import io.threadfirst.undertow.ThreadFirstUndertow;
import io.threadfirst.undertow.UndertowServer;
import io.undertow.Handlers;
import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.handlers.HttpContinueReadHandler;
import io.undertow.server.handlers.accesslog.AccessLogHandler;
import io.undertow.server.handlers.accesslog.AccessLogReceiver;
import io.undertow.server.handlers.accesslog.DefaultAccessLogReceiver;
import io.undertow.websockets.core.AbstractReceiveListener;
import io.undertow.websockets.core.BufferedTextMessage;
import io.undertow.websockets.core.WebSocketChannel;
import io.undertow.websockets.core.WebSockets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.xnio.XnioWorker;
import org.xnio.management.XnioServerMXBean;

final class UndertowUnderTest implements ServerUnderTest {
    private final Application application;
    private final Path logFolder;
    private final UndertowServer server;
    private volatile XnioWorker worker;

    UndertowUnderTest(Setup setup) {
        application = setup.application();
        logFolder = setup.logFolder();
        HttpHandler handler = Handlers.path(new HttpContinueReadHandler(this::serve))
                .addExactPath(ECHO, Handlers.websocket((exchange, channel) -> echo(channel)));
        if (logFolder != null) {
            // The receiver writes through the worker, and stops for good if that once refuses.
            Executor writer = task -> worker.execute(task);
            AccessLogReceiver log = new DefaultAccessLogReceiver(writer, logFolder, "undertow.", "log", false);
            handler = new AccessLogHandler(handler, log, "%U", getClass().getClassLoader());
        }
        Undertow.Builder builder =
                Loopback.undertow(setup.secure() ? Tls.CONTEXT : null).setIoThreads(setup.ioThreads());
        // Undertow 2.4 refuses bodies over 2 MB by default.
        builder.setServerOption(UndertowOptions.MAX_ENTITY_SIZE, (long) MAX_UPLOAD_BYTES);
        server = ThreadFirstUndertow.server(setup.pool(), builder, handler, setup.options());
    }

    private void serve(HttpServerExchange exchange) throws Exception {
        String query = exchange.getQueryString();
        String target = exchange.getRequestURI() + (query == null || query.isEmpty() ? "" : "?" + query);
        byte[] body = application.handle(target, exchange.getInputStream());
        exchange.setResponseContentLength(body.length);
        exchange.getOutputStream().write(body);
    }

    /** Answers from the worker, one message at a time, as Undertow's own Jakarta WebSocket support does. */
    private static void echo(WebSocketChannel channel) {
        channel.getReceiveSetter().set(new AbstractReceiveListener() {
            private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

            @Override
            protected void onFullTextMessage(WebSocketChannel from, BufferedTextMessage message) {
                String text = message.getData();
                last = last.thenRunAsync(() -> WebSockets.sendText(text, from, null), from.getWorker());
            }
        });
        channel.resumeReceives();
    }

    @Override
    public void start() {
        worker = server.start().undertow().getWorker();
    }

    @Override
    public void stop() {
        assertThat(server.stop()).as("drained in time").isTrue();
    }

    @Override
    public int port() {
        return server.address().getPort();
    }

    @Override
    public long connectionsOpen() {
        return worker.getMXBean().getServerMXBeans().stream()
                .mapToLong(XnioServerMXBean::getConnectionCount)
                .sum();
    }

    @Override
    public List<String> accessLog() throws IOException {
        Path logFile = logFolder.resolve("undertow.log");
        return Files.exists(logFile) ? Files.readAllLines(logFile) : List.of();
    }
}
