package io.threadfirst.netty;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.kit.RawHttp1.post;
import static io.threadfirst.waiting.Eventually.nextOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.netty.internal.channel.Inbox;
import java.io.IOException;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StreamingTest extends NettyFixture {
    private static final String BLOCK = "0123456789".repeat(10_000);

    private final BlockingQueue<IOException> failures = new LinkedBlockingQueue<>();

    @BeforeEach
    void createPool() {
        // Room to wait, since a connection's next request can come before the last one's thread is free.
        pool(2, 2);
    }

    private static void echo(StreamingExchange exchange) throws IOException {
        exchange.body().transferTo(exchange.respond(okHead()));
    }

    private RawHttp1 connectTo(StreamingHttpHandler handler) throws IOException {
        serveStreaming(exchange -> {
            try {
                handler.handle(exchange);
            } catch (IOException e) {
                failures.add(e);
                throw e;
            }
        });
        return connect();
    }

    @ParameterizedTest
    @EnumSource
    void anUploadWaitsForTheHandlerAndArrivesWhole(Transport transport) throws Exception {
        serve(
                transport,
                pipeline -> ThreadFirstNetty.addStreamingHttp(pipeline, pool, exchange -> {
                    awaitRelease();
                    echo(exchange);
                }));
        RawHttp1 client = connect().send(head("POST", "/", "Content-Length: " + 50 * BLOCK.length()));

        Future<Void> upload = client.flood(BLOCK, 50);
        awaitPaused(1);
        letLoopRun();

        assertThat(upload).isNotDone();
        assertThat(buffered()).isLessThan(3 * Inbox.MAX_BYTES);
        release();
        assertThat(client.reply().body().equals(BLOCK.repeat(50))).isTrue();
    }

    @Test
    void aShortResponseGoesOutWholeWithItsLength() throws Exception {
        RawHttp1 client = connectTo(StreamingTest::echo).send(post("/", "abc") + post("/", "de"));

        assertThat(client.expect(200).headers()).containsEntry("Content-Length", "3");
        client.expect("de");
    }

    @Test
    void aFlushReachesTheClientWhileTheHandlerRuns() throws Exception {
        RawHttp1 client = connectTo(exchange -> {
            OutputStream out = exchange.respond(ok("first"));
            out.flush();
            awaitRelease();
            out.write('!');
        });

        client.get("/").replyHead();

        assertThat(client.chunk()).isEqualTo("first");
        release();
        assertThat(List.of(client.chunk(), client.chunk())).containsExactly("!", "");
    }

    @Test
    void aClientThatStopsReadingHoldsTheWriterBackAndThenTimesOut() throws Exception {
        AtomicInteger blocks = new AtomicInteger();
        connectTo(exchange -> {
                    exchange.setTimeout(Duration.ofMillis(200));
                    OutputStream out = exchange.respond(okHead());
                    while (blocks.incrementAndGet() < 200) {
                        out.write(BLOCK.getBytes(UTF_8));
                    }
                })
                .get("/");

        advanceUntilClientTimeouts(1);

        assertThat(nextOf(failures)).isInstanceOf(SocketTimeoutException.class).hasMessageContaining("200 ms");
        assertThat(blocks.get()).isLessThan(10);
    }

    @Test
    void aClientThatStopsSendingTimesOut() throws Exception {
        RawHttp1 client = connectTo(exchange -> {
            exchange.setTimeout(Duration.ofMillis(50));
            echo(exchange);
        });

        client.send(head("POST", "/", "Content-Length: 9") + "part");
        advanceUntilClientTimeouts(1);
        client.expectEnd();

        assertThat(nextOf(failures)).isInstanceOf(SocketTimeoutException.class);
    }

    @Test
    void aTruncatedUploadIsAFailureAndNotAnEnd() throws Exception {
        RawHttp1 client = connectTo(StreamingTest::echo).send(head("POST", "/", "Content-Length: 9") + "part");
        awaitSubmitted(1);
        awaitChannelBacklog(0);
        letLoopRun();

        client.close();

        assertThat(nextOf(failures)).hasMessageContaining("cut off");
    }

    @Test
    void aMalformedChunkGives400() throws Exception {
        RawHttp1 client = connectTo(StreamingTest::echo);

        client.send(head("POST", "/", "Transfer-Encoding: chunked") + "1\r\na\r\nzz\r\n")
                .expect(400);

        client.expectEnd();
    }

    @Test
    void continueIsSentOnlyIfTheHandlerReads() throws Exception {
        RawHttp1 client = connectTo(exchange -> {
            if (exchange.request().uri().equals("/read")) {
                echo(exchange);
            } else {
                exchange.respond(ok("").setStatus(HttpResponseStatus.FORBIDDEN));
            }
        });

        client.send(head("POST", "/read", "Content-Length: 2", "Expect: 100-continue"))
                .expect(100);
        client.send("ab").expect("ab");
        client.send(head("POST", "/refuse", "Content-Length: 2", "Expect: 100-continue"));
        assertThat(client.expect(403).headers()).containsEntry("Connection", "close");
    }

    @Test
    void anUnreadUploadIsDiscardedAndTheConnectionCarriesOn() throws Exception {
        RawHttp1 client = connectTo(exchange -> exchange.respond(ok("unread")));

        client.send(post("/", BLOCK.repeat(20))).get("/").expect("unread", "unread");
    }

    @Test
    void aFailureBeforeAnythingIsSentGives500() throws Exception {
        RawHttp1 client = connectTo(exchange -> {
            if (exchange.request().uri().equals("/twice")) {
                exchange.respond(ok("one"));
                exchange.respond(ok("two"));
            } else if (exchange.request().uri().equals("/short")) {
                HttpResponse head = okHead();
                HttpUtil.setContentLength(head, 5);
                exchange.respond(head).write('x');
            }
        });

        client.get("/silent", "/twice", "/short");

        for (String why : List.of("without calling respond", "already called", "Content-Length (5)")) {
            client.expect(500);
            assertThat(log.takeFailure()).hasMessageContaining(why);
        }
    }

    @Test
    void aFailureMidResponseClosesTheConnectionWithoutEndingTheBody() throws Exception {
        RawHttp1 client = connectTo(exchange -> {
            exchange.respond(ok("part")).flush();
            throw new IllegalStateException("late");
        });

        client.get("/").replyHead();

        assertThat(client.chunk()).isEqualTo("part");
        client.expectEnd();
        assertThat(log.takeFailure()).hasMessage("late");
    }

    @Test
    void aFlushedResponseIsFramedForHeadAndForHttp10() throws Exception {
        RawHttp1 client = connectTo(exchange -> exchange.respond(ok("body")).flush());

        client.send(head("HEAD", "/") + "GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\n");

        assertThat(client.replyHead().headers()).isEmpty();
        assertThat(client.replyHead().headers()).containsOnly(Map.entry("connection", "close"));
        assertThat(client.text(100)).isEqualTo("body");
    }
}
