package io.threadfirst.undertow;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.inBackground;
import static io.threadfirst.waiting.Eventually.resultOf;
import static io.threadfirst.waiting.Eventually.until;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.ShedReason;
import io.threadfirst.kit.RawHttp2;
import io.undertow.protocols.http2.Http2DataStreamSinkChannel;
import io.undertow.protocols.http2.Http2StreamSinkChannel;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http2.Http2ServerConnection;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xnio.conduits.AbstractStreamSinkConduit;
import org.xnio.conduits.StreamSinkConduit;

class Http2Test extends UndertowFixture {
    private static final int UPLOADS = 300;

    @Test
    void stopSaysGoAwayTwiceAndClosesOnlyWhenTheClientHasReadEverything() throws Exception {
        serve(limits(1, 1));
        FrameClient client = connectFrames(65_535);
        assertThat(client.body(client.get("/sent"))).isEqualTo("/sent");

        Future<Void> stop = inBackground(() -> assertThat(server.stop(PATIENCE)).isTrue());

        assertThat(client.next(FrameClient.GOAWAY).payload().getLong()).isEqualTo((long) Integer.MAX_VALUE << 32);
        clock.advanceMillis(100);
        assertThat(client.next(FrameClient.GOAWAY).payload().getLong()).isEqualTo(1L << 32);
        FrameClient.Frame ping = client.next(FrameClient.PING);
        client.data(client.beginPost("/tooLate"), 100, true);
        client.ping();
        assertThat(stop).isNotDone();
        client.acknowledge(ping);
        resultOf(stop);
        assertThat(handled).containsExactly("/sent");
        assertThat(pool.stats().shed()).isZero();
    }

    @Test
    void stopSendsNoGoAwayWhileAnAnswerIsOwed() throws Exception {
        serve(limits(1, 1));
        FrameClient client = connectFrames(65_535);
        int running = client.get("/hold");
        awaitCount("running handlers", held::get, 1);
        int waiting = client.get("/waiting");
        awaitBacklog(1);

        Future<Void> stop = inBackground(() -> assertThat(server.stop(PATIENCE)).isTrue());

        assertThat(client.body(waiting)).contains("busy");
        release();
        assertThat(client.body(running)).isEqualTo("/hold");
        client.next(FrameClient.GOAWAY);
        client.close();
        clock.advanceUntilDone(stop);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 300_000})
    void aHandlerThatLeavesItsInterruptFlagSetHasItsResponseSent(int length) {
        serve(limits(1, 100), exchange -> {
            Thread.currentThread().interrupt();
            exchange.getOutputStream().write("x".repeat(length).getBytes(ISO_8859_1));
            assertThat(Thread.currentThread().isInterrupted()).isTrue();
        });
        RawHttp2 client = connectHttp2();

        for (int i = 0; i < 20; i++) {
            assertThat(client.get("/").outcome()).isEqualTo(("200 " + "x".repeat(length)).strip());
        }
    }

    @Test
    void aResponseThatIsSentJustAsItsWriterLooksIsNotFollowedByAReset() throws Exception {
        pool(1, 1);
        HttpHandler gate = ThreadFirstUndertow.gate(pool, this::echoPath);
        assemble(exchange -> {
            exchange.addResponseWrapper((sink, same) -> new LosesTheRace(sink.create(), exchange));
            gate.handleRequest(exchange);
        });
        FrameClient client = connectFrames(65_535);

        assertThat(client.body(client.get("/first"))).isEqualTo("/first");

        awaitIdle();
        client.get("/second");
        for (FrameClient.Frame frame = client.next(); frame.type() != FrameClient.DATA; frame = client.next()) {
            assertThat(frame.type()).isNotEqualTo(FrameClient.RESET);
        }
    }

    /** Makes the last flush miss that its frame has gone, as it does when the I/O thread gets in between two of its reads. */
    private static final class LosesTheRace extends AbstractStreamSinkConduit<StreamSinkConduit> {
        private static final Field SENT =
                NonPublicMembers.field(Http2DataStreamSinkChannel.class, "completionListenerReady");

        private final Http2StreamSinkChannel response;

        LosesTheRace(StreamSinkConduit next, HttpServerExchange exchange) {
            super(next);
            response = Http2Streams.responseOf((Http2ServerConnection) exchange.getConnection());
        }

        @Override
        public boolean flush() throws IOException {
            if (!response.isWritesShutdown()) {
                return next.flush();
            }
            until(() -> NonPublicMembers.get(SENT, response, Boolean.class));
            NonPublicMembers.set(SENT, response, false);
            boolean flushed = next.flush();
            NonPublicMembers.set(SENT, response, true);
            return flushed;
        }
    }

    @Test
    void oneConnectionCannotFillTheQueue() throws Exception {
        serve(limits(1, 10_000));
        fillThreads();
        FrameClient client = connectFrames(65_535);

        Future<Void> sent = inBackground(() -> {
            for (int i = 0; i < 12_000; i++) {
                client.get("/");
            }
        });

        assertThat(client.body(2 * 12_000 - 1)).contains("busy");
        resultOf(sent);
        assertThat(pool.stats().shed(ShedReason.CONNECTION_LIMIT)).isEqualTo(11_000);
        admit("/other");
    }

    @Test
    void handlersOfCancelledStreamsCountAgainstTheirConnection() throws Exception {
        serve(limits(200, 10));
        FrameClient client = connectFrames(65_535);
        for (int i = 1; i <= 100; i++) {
            int stream = client.get("/hold");
            awaitCount("running handlers", held::get, i);
            client.reset(stream);
        }

        assertThat(client.body(client.get("/hold"))).contains("busy");
        assertThat(pool.stats().shed(ShedReason.CONNECTION_LIMIT)).isOne();
    }

    @Test
    void waitingUploadsLeaveARunningOneItsWindowAndItsBuffers() throws Exception {
        serve(limits(1, UPLOADS), exchange -> {
            handled.add(exchange.getRequestPath());
            exchange.getResponseSender().send(exchange.getInputStream().readAllBytes().length + " bytes");
        });
        RawHttp2 client = connectHttp2();
        RawHttp2.Stream running = client.beginPost("/running");
        until(() -> !handled.isEmpty());
        eventually(() -> assertThat(client.window()).isGreaterThan((UPLOADS + 1) * 65_535));

        for (int i = 0; i < UPLOADS; i++) {

            running.send("x".repeat(100), false);
            RawHttp2.Stream waiting = client.beginPost("/waiting");
            for (int frame = 1; frame <= 4; frame++) {
                waiting.send("x".repeat(16_383), frame == 4);
            }
        }
        running.send("12345", true);

        assertThat(running.outcome()).isEqualTo("200 " + (UPLOADS * 100 + 5) + " bytes");
        until(() -> handled.size() == UPLOADS + 1);
    }
}
