package io.threadfirst.undertow;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.threadfirst.GateOptions;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.TextSocket;
import io.undertow.Handlers;
import io.undertow.server.HttpHandler;
import io.undertow.server.handlers.accesslog.AccessLogHandler;
import io.undertow.server.handlers.accesslog.DefaultAccessLogReceiver;
import io.undertow.server.handlers.form.FormData;
import io.undertow.server.handlers.form.MultiPartParserDefinition;
import io.undertow.server.session.InMemorySessionManager;
import io.undertow.server.session.SessionCookieConfig;
import io.undertow.websockets.core.AbstractReceiveListener;
import io.undertow.websockets.core.BufferedTextMessage;
import io.undertow.websockets.core.WebSocketChannel;
import io.undertow.websockets.core.WebSockets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xnio.XnioWorker;

/** Undertow's own work, while the pool has no room for a request. */
class SaturationTest extends UndertowFixture {
    @TempDir
    Path directory;

    @Test
    void theAccessLogIsWrittenWhileEveryThreadIsStuckAndAfterTheWorkerHasEnded() throws Exception {
        pool(1, 0);
        XnioWorker worker = ThreadFirstUndertow.worker(pool);
        closeLater(worker::shutdown);
        DefaultAccessLogReceiver log = new DefaultAccessLogReceiver(worker, directory, "access.", "log", false);
        HttpHandler gate = ThreadFirstUndertow.gate(pool, this::echoPath);
        assemble(new AccessLogHandler(gate, log, "%U %s", getClass().getClassLoader()));
        Path file = directory.resolve("access.log");
        fillThreads();

        connect().get("/shed").reply();

        eventually(() -> assertThat(file).hasContent("/shed 503"));
        assertThat(pool.stats().backlog()).isZero();

        worker.shutdown();
        until(() -> threadsNamed(worker.getName() + " .*").isEmpty());
        release();
        log.logMessage("last");
        eventually(() -> assertThat(file).hasContent("/shed 503\nlast"));
        log.close();
    }

    @Test
    void aWebSocketEchoesWhileEveryThreadIsStuckAndLosesNoOffloadedMessage() throws Exception {
        serve(limits(1, 0), Handlers.websocket((exchange, channel) -> {
            channel.getReceiveSetter().set(new AbstractReceiveListener() {
                @Override
                protected void onFullTextMessage(WebSocketChannel from, BufferedTextMessage message) {
                    String text = message.getData();
                    from.getWorker().execute(() -> WebSockets.sendText("later " + text, from, null));
                    WebSockets.sendText("now " + text, from, null);
                }
            });
            channel.resumeReceives();
        }));
        TextSocket socket = closeLater(new TextSocket(port(), "/"));
        fillThreads();

        socket.send("a");
        socket.send("b");

        eventually(() -> assertThat(socket.received()).containsExactly("now a", "now b"));
        release();
        eventually(() -> assertThat(socket.received()).containsExactly("now a", "now b", "later a", "later b"));
    }

    @Test
    void backedUpWebSocketWorkShowsInTheStatisticsAndShedsNewRequestsButNotHealthChecks() throws Exception {
        HttpHandler sockets = Handlers.websocket((exchange, channel) -> {
            channel.getReceiveSetter().set(new AbstractReceiveListener() {
                @Override
                protected void onFullTextMessage(WebSocketChannel from, BufferedTextMessage message) {
                    from.getWorker()
                            .execute(() -> assertThatCode(() -> awaitRelease()).doesNotThrowAnyException());
                }
            });
            channel.resumeReceives();
        });
        serve(
                limits(2, 100),
                Handlers.path(this::echoPath).addExactPath("/socket", sockets),
                GateOptions.defaults().withExemptPaths("/health"));
        TextSocket socket = closeLater(new TextSocket(port(), "/socket"));

        for (int i = 0; i < 300; i++) {
            socket.send("message");
        }

        awaitCount("blocked messages", held::get, 2);
        awaitBacklog(298);
        connect().get("/").expect(503);
        connect().get("/health").expect("/health");
    }

    @Test
    void multipartFilesAreDeletedThoughThePoolWasFull() throws Exception {
        CompletableFuture<Path> upload = new CompletableFuture<>();
        serve(limits(1, 0), exchange -> {
            FormData form =
                    new MultiPartParserDefinition(directory).create(exchange).parseBlocking();
            upload.complete(form.getFirst("f").getFileItem().getFile());
            exchange.getResponseSender().send("kept " + Files.exists(upload.get()));
        });
        String body = "--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"f\"\r\n\r\n" + "x".repeat(100_000)
                + "\r\n--b--\r\n";

        RawHttp1 client = connect()
                .send(head(
                        "POST",
                        "/",
                        "Content-Length: " + body.length(),
                        "Content-Type: multipart/form-data; boundary=b"));

        client.send(body).expect("kept true");
        eventually(() -> assertThat(upload.get()).doesNotExist());
    }

    @Test
    void aSessionThatTimesOutWhileThePoolIsFullIsStillDestroyed() throws Exception {
        InMemorySessionManager sessions = new InMemorySessionManager("test");
        sessions.start();
        serve(limits(1, 0), exchange -> {
            sessions.createSession(exchange, new SessionCookieConfig()).setMaxInactiveInterval(1);
            echoPath(exchange);
        });
        hold();

        awaitBacklog(1);
        assertThat(sessions.getActiveSessionCount()).isOne();
        release();
        until(() -> sessions.getActiveSessionCount() == 0);
    }
}
