package io.threadfirst.netty;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.threadfirst.GateOptions;
import io.threadfirst.kit.RawHttp1;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients that stall while no thread waits for them. */
class SlowClientTest extends NettyFixture {
    private static final String LARGE = "x".repeat(1_000_000);

    private GateOptions options = GateOptions.defaults().withExemptPaths("/health");

    @BeforeEach
    void createPool() {
        pool = limits(4, 10).maxBufferedBytes(4_000_000).build();
    }

    private void serveLarge(Transport transport, boolean http2) {
        serve(
                transport,
                pipeline -> ThreadFirstNetty.addHttp(
                        http2 ? Http2Test.http2(pipeline, 10) : pipeline,
                        pool,
                        (channel, request) -> ok(request.uri().equals("/large") ? LARGE : "small"),
                        options));
    }

    private void awaitCut(int clients) {
        advanceUntilClientTimeouts(clients);
        awaitCount("counted bytes", () -> pool.stats().bufferedBytes(), 0);
    }

    @Test
    void anUploadThatStallsWhileItIsAggregatedGets503AndIsLetGo() throws Exception {
        options = options.withClientTimeout(Duration.ofMillis(300));
        serveLarge(Transport.NIO, false);

        RawHttp1 client = connect().send(head("POST", "/", "Content-Length: 200000") + "x".repeat(100_000));
        advanceUntilClientTimeouts(1);

        assertThat(client.expect(503).headers()).containsEntry("Connection", "close");
        client.expectEnd();
        awaitCut(1);
        awaitCount("unreleased bytes", this::buffered, 0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aResponseThatIsNeverReadIsLetGo(boolean http2) throws Exception {
        options = options.withClientTimeout(Duration.ofMillis(600));
        serveLarge(Transport.NIO, http2);

        if (http2) {
            closeLater(new RawWindow(port())).get("/large");
        } else {
            connect().get("/large");
        }

        awaitCut(1);
        eventually(() -> assertThat(buffered()).isLessThan(10_000));
    }

    @ParameterizedTest
    @EnumSource
    void aSlowReaderOutlastsTheTimeout(Transport transport) throws Exception {
        options = options.withClientTimeout(Duration.ofSeconds(2));
        serveLarge(transport, false);
        RawHttp1 client = connect().get("/large");
        client.replyHead();

        runSlowClient(
                Duration.ofSeconds(2), () -> assertThat(client.text(200_000)).hasSize(200_000));
        assertThat(client.text(400_000)).hasSize(400_000);

        assertThat(pool.stats().clientTimeouts()).isZero();
    }

    @Test
    void aStreamWhoseWindowOpensSlowlyOutlastsTheTimeout() throws Exception {
        options = options.withClientTimeout(Duration.ofSeconds(2));
        serveLarge(Transport.NIO, true);
        RawWindow client = closeLater(new RawWindow(port()));
        client.get("/large");

        runSlowClient(Duration.ofSeconds(2), () -> client.widen(100));

        assertThat(pool.stats().clientTimeouts()).isZero();
        awaitCut(1);
    }

    @Test
    void unreadResponsesThatFillTheBudgetShedNewRequestsUntilTheirClientsAreCutOff() throws Exception {
        options = options.withClientTimeout(Duration.ofSeconds(12));
        serveLarge(Transport.NIO, false);
        for (int i = 0; i < 4; i++) {
            assertThat(connect().get("/large").replyHead().status()).isEqualTo(200);
        }

        awaitClientWaits(4);
        RawHttp1 other = connect();
        other.get("/large").expect(503);
        other.get("/health").expect("small");

        eventually(() -> {
            // Each refusal adds to the room that is made, so a flood of them could have all four cut off.
            clock.advanceMillis(100);
            other.get("/").expect("small");
        });
        assertThat(pool.stats().clientTimeouts()).isBetween(1L, 3L);
    }

    @Test
    void aBufferThatManyResponsesShareIsNotCountedForEach() throws Exception {
        ByteBuf file = Unpooled.directBuffer().writeZero(1_000_000);
        atEnd(file::release);
        serve(pipeline -> ThreadFirstNetty.addHttp(
                pipeline, pool, (channel, request) -> ok("").replace(file.retainedDuplicate())));

        for (int i = 0; i < 8; i++) {
            assertThat(connect().get("/").replyHead().status()).isEqualTo(200);
        }
    }

    @Test
    void aClientThatPipelinesSmallRequestsAndNeverReadsIsCutOff() throws Exception {
        options = options.withClientTimeout(Duration.ofMillis(600));
        serve(pipeline ->
                ThreadFirstNetty.addHttp(pipeline, pool, (channel, request) -> ok("x".repeat(3_000)), options));

        connect().send(head("GET", "/").repeat(300));

        awaitCut(1);
    }

    @Test
    void offloadedRepliesThatAreNotReadCount() throws Exception {
        serve(pipeline -> OffloadTest.lines(pipeline)
                .addLast(ThreadFirstNetty.offload(
                        pool, ByteBuf.class, (context, frame) -> OffloadTest.reply(context, LARGE))));

        RawHttp1 client = connect().send("\n");

        eventually(() -> assertThat(pool.stats().bufferedBytes()).isGreaterThan(500_000));
        assertThat(client.line()).hasSameSizeAs(LARGE);
        awaitCut(0);
    }

    /** One HTTP/2 request, whose windows open only when the test says so. */
    private static final class RawWindow implements AutoCloseable {
        private final RawHttp1 socket;

        RawWindow(int port) throws IOException {
            socket = new RawHttp1(port).send("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
            // SETTINGS, with streams' windows of 1 KiB
            frame(4, 0, 0, "\0\4\0\0\4\0");
        }

        void get(String path) throws IOException {
            frame(1, 5, 1, "\202\206\1\1a\4" + (char) path.length() + path);
        }

        void widen(int bytes) throws IOException {
            frame(8, 0, 1, "\0\0\0" + (char) bytes);
        }

        private void frame(int type, int flags, int stream, String payload) throws IOException {
            socket.send(
                    "\0\0" + (char) payload.length() + (char) type + (char) flags + "\0\0\0" + (char) stream + payload);
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
