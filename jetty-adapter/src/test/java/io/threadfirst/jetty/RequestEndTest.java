package io.threadfirst.jetty;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.kit.RawHttp1.post;
import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.resultOf;
import static io.threadfirst.waiting.Eventually.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.threadfirst.kit.RawHttp1;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.jetty.http.MultiPartFormData;
import org.eclipse.jetty.io.ArrayByteBufferPool;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ContextHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a gated request ends, and how its connection gets to the next one. */
class RequestEndTest extends JettyFixture {
    private final Handler echo = handler((request, response, callback) -> Content.Sink.write(
            response, true, request.getHttpURI().getPath() + Content.Source.asString(request), callback));

    @Test
    void aHandlerThatHasAnsweredKeepsItsRequestAndResponseUntilItReturns() throws Exception {
        CompletableFuture<String> seenAfterwards = new CompletableFuture<>();
        CompletableFuture<Throwable> ended = new CompletableFuture<>();
        serve(2, 10, handler((request, response, callback) -> {
            Request.addCompletionListener(request, ended::complete);
            response.getHeaders().put("X-Mine", "yes");
            // Once the selector answers this, it has left the gate.
            assertThat(get("/%2F").status()).isEqualTo(400);
            callback.succeeded();
            awaitRelease();
            seenAfterwards.complete(response.getHeaders().get("X-Mine"));
        }));

        assertThat(get("/").status()).isEqualTo(200);
        until(() -> held.get() == 1);

        assertThat(ended).isNotDone();
        release();
        assertThat(resultOf(seenAfterwards)).isEqualTo("yes");
        assertThat(resultOf(ended)).isNull();
    }

    @Test
    void multipartFilesStayUntilTheHandlerReturns(@TempDir Path folder) throws Exception {
        CompletableFuture<String> readAfterwards = new CompletableFuture<>();
        serve(1, 1, handler((request, response, callback) -> {
            MultiPartFormData.Parts parts = parse(request, folder);
            assertThat(get("/%2F").status())
                    .as("the selector has left the gate")
                    .isEqualTo(400);
            callback.succeeded();
            awaitRelease();
            readAfterwards.complete(parts.getFirst("f").getContentAsString(UTF_8));
        }));
        String body = "--b\r\nContent-Disposition: form-data; name=f; filename=f\r\n\r\nkept\r\n--b--\r\n";

        connect().send(post("/", body)).expect(200);
        until(() -> held.get() == 1);

        assertThat(folder).isNotEmptyDirectory();
        release();
        assertThat(resultOf(readAfterwards)).isEqualTo("kept");
        assumeTrue(MultiParts.isAttribute(MultiPartFormData.class.getName()), "this Jetty deletes none");
        eventually(() -> assertThat(folder).isEmptyDirectory());
    }

    @SuppressWarnings("removal") // the one way that every supported version has
    private static MultiPartFormData.Parts parse(Request request, Path folder) {
        return resultOf(MultiPartFormData.from(request, "b", parser -> {
            parser.setFilesDirectory(folder);
            parser.setMaxMemoryFileSize(0);
            return parser.parse(request);
        }));
    }

    @Test
    void aHandlerThatThrowsInsideAContextCountsAsFailedAndOneThatWritesAnErrorDoesNot() throws Exception {
        serve(1, 1, new ContextHandler(handler((request, response, callback) -> {
            if (request.getHttpURI().getPath().equals("/throw")) {
                throw new EofException("expected");
            }
            Response.writeError(request, response, callback, 500);
        })));

        connect().get("/write").expect(500);
        connect().get("/throw").expect(500);

        assertThat(pool.stats().failed()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"/answer, 200", "/throw, 500", "/shed, 503"})
    void anAnswerThatComesBeforeTheEndOfTheBodyReachesAClientThatSendsItAllFirst(String path, int status)
            throws Exception {
        serve(1, 0, handler((request, response, callback) -> {
            if (status == 500) {
                throw new EofException("expected");
            }
            callback.succeeded();
        }));
        if (status == 503) {
            fillThreads();
        }

        RawHttp1 client = connect().send(post(path, "x".repeat(8_000_000)));

        client.expect(status);
        client.expectEnd();
        client.close();
        until(() -> connector.getConnectedEndPoints().isEmpty());
    }

    @Test
    void aShedUploadSeesItsAnswerOverTlsToo() throws Exception {
        server = ThreadFirstJetty.server(pool(1, 0), app());
        ServerConnector secure = listenSecurely();
        start(server);
        fillThreads();

        assertThat(exchangeSecurely(secure, post("/", "x".repeat(16_000_000)))).isEqualTo("HTTP/1.1 503");

        until(() -> secure.getConnectedEndPoints().isEmpty());
    }

    @Test
    void aRequestThatEndsAfterItsHandlerHasReturnedHoldsNoThread() throws Exception {
        List<Callback> open = new CopyOnWriteArrayList<>();
        serve(1, 0, handler((request, response, callback) -> open.add(callback)));
        RawHttp1 client = connect();

        for (int i = 1; i <= 3; i++) {
            int requests = i;
            client.get("/");
            until(() -> open.size() == requests);
            awaitIdle();
            open.get(i - 1).succeeded();
            client.expect(200);
        }
    }

    /** In a tight pool the worker's own slot could shed the request; a decorator's context would leak into it. */
    @ParameterizedTest
    @CsvSource({"1, false, api-jetty-io-", "100, true, api-jetty-io-", "100, false, api-1"})
    void aWorkerReadsThePipelinedRequestOnlyWhereThatIsHarmless(int queueCapacity, boolean decorated, String reader)
            throws Exception {
        pool = (decorated ? limits(1, queueCapacity).taskDecorator(task -> task) : limits(1, queueCapacity)).build();
        List<String> readers = new CopyOnWriteArrayList<>();
        http.addCustomizer((request, headers) -> {
            readers.add(threadName());
            return request;
        });
        start(ThreadFirstJetty.server(pool, app()));
        RawHttp1 client = connect().get("/hold", "/");
        until(() -> held.get() == 1
                && !server.getBean(QueuedThreadPool.class).dump().contains(readers.get(0) + " "));

        release();
        client.reply();
        client.reply();

        assertThat(readers.get(1)).startsWith(reader);
    }

    @Test
    void anIdleConnectionHoldsNoBufferWhateverItsLastRequestWas() throws Exception {
        ArrayByteBufferPool.Tracking buffers = new ArrayByteBufferPool.Tracking();
        server = new Server(ThreadFirstJetty.threadPool(pool(2, 100)), null, buffers);
        server.setHandler(ThreadFirstJetty.gate(pool, echo));
        start(server);
        RawHttp1 client = connect();

        for (int i = 0; i < 20; i++) {
            for (String request : List.of(
                    head("GET", "/x"),
                    post("/", "x"),
                    head("POST", "/", "Transfer-Encoding: chunked") + "1\r\nx\r\n0\r\n\r\n")) {
                client.send(request).expect("/x");
                until(() -> buffers.getLeaks().isEmpty());
            }
        }
    }
}
