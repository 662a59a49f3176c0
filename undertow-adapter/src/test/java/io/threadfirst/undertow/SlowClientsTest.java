package io.threadfirst.undertow;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.nextOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.GateOptions;
import io.threadfirst.kit.Tls;
import io.undertow.server.HttpHandler;
import io.undertow.server.handlers.RequestBufferingHandler;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xnio.Options;

/** Each of Undertow's ways to block on a client has a time limit. */
class SlowClientsTest extends UndertowFixture {
    private static final int MEGABYTE = 1 << 20;
    private static final Duration SHORT = Duration.ofMillis(300);

    private final BlockingQueue<Exception> failures = new LinkedBlockingQueue<>();

    @ParameterizedTest
    @CsvSource({
        "stream, POST",
        "receiver, POST",
        "unread, POST",
        "stream, GET",
        "sender, GET",
    })
    void aSilentClientIsCutOffOnBothProtocols(String way, String method) throws Exception {
        pool(2, 0);
        assemble(ThreadFirstUndertow.gate(
                pool, blockIn(way), GateOptions.defaults().withClientTimeout(SHORT)));
        FrameClient http2 = connectFrames(1_000);

        if (method.equals("POST")) {
            connect().send(head("POST", "/", "Content-Length: 10"));
            http2.beginPost("/");
        } else {
            connect().get("/");
            http2.get("/");
        }

        awaitCut(2);
        http2.next(FrameClient.RESET);
        http2.ping();
    }

    @Test
    void aBodyWhoseStartAnOuterHandlerHasBufferedIsWatchedToo() throws Exception {
        pool(1, 0);
        GateOptions options = GateOptions.defaults().withClientTimeout(SHORT);
        assemble(new RequestBufferingHandler(ThreadFirstUndertow.gate(pool, blockIn("stream"), options), 1));

        connect().send(head("POST", "/", "Content-Length: 100000")).send("x".repeat(50_000));

        awaitCut(1);
        assertThat(nextOf(failures)).isInstanceOf(SocketTimeoutException.class);
    }

    @Test
    void undertowsOwnTimeoutAppliesUnlessTheGateHasOne() throws Exception {
        builder.setSocketOption(Options.READ_TIMEOUT, 600_000);
        serve(limits(1, 0));
        fillThreads();
        FrameClient client = connectFrames(1_000);
        client.beginPost("/shed");
        awaitClientWaits(1);
        client.ping();

        clock.advanceMillis(599_900);
        assertThat(pool.stats().clientTimeouts()).isZero();
        clock.advanceMillis(200);

        assertThat(pool.stats().clientTimeouts()).isOne();
    }

    /** Each read frees less than the third of the server's buffer at which its socket reports room. */
    @ParameterizedTest
    @ValueSource(strings = {"plain", "tls", "http2"})
    void aSlowReaderBehindALargeSocketBufferIsNotCutOff(String kind) throws Exception {
        builder.addHttpsListener(0, LOOPBACK, Tls.CONTEXT);
        serve(limits(1, 0), blockIn("stream"), GateOptions.defaults().withClientTimeout(Duration.ofMillis(2_500)));
        FrameClient http2 = connectFrames(Integer.MAX_VALUE);
        Socket http1 = kind.equals("tls") ? connectTls("TLSv1.3") : connectSocket();
        if (kind.equals("http2")) {
            http2.get("/");
        } else {
            http1.getOutputStream().write(head("GET", "/").getBytes(ISO_8859_1));
        }

        runSlowClient(Duration.ofMillis(2_500), () -> {
            for (int i = 0; i < 25; i++) {
                if (kind.equals("http2")) {
                    http2.next(FrameClient.DATA);
                } else {
                    http1.getInputStream().readNBytes(16_384);
                }
            }
        });

        assertThat(pool.stats().clientTimeouts()).isZero();
        awaitCut(1);
    }

    @Test
    void cuttingOffManyStreamsLeavesTheirConnectionOpenThoughTheirDataThenArrives() throws Exception {
        serve(limits(250, 0), blockIn("stream"), GateOptions.defaults().withClientTimeout(SHORT));
        FrameClient client = connectFrames(1_000);
        List<Integer> streams = new ArrayList<>();
        for (int i = 0; i < 250; i++) {
            streams.add(client.beginPost("/"));
        }
        awaitCut(250);

        for (int stream : streams) {
            client.data(stream, 10, false);
        }

        int last = client.beginPost("/");
        client.data(last, 5, true);
        assertThat(client.body(last)).isEqualTo("read");
    }

    @Test
    void aWriterThatAwaitsAWindowIsFreedWhenItsStreamIsReset() throws Exception {
        serve(limits(1, 0), blockIn("stream"), GateOptions.defaults().withClientTimeout(Duration.ofMinutes(5)));
        FrameClient client = connectFrames(1_000);
        int stream = client.get("/");
        client.next(FrameClient.DATA);

        client.reset(stream);

        assertThat(nextOf(failures)).isInstanceOf(IOException.class);
        clock.advanceDuring(() -> assertThat(server.stop(PATIENCE)).isTrue());
    }

    private HttpHandler blockIn(String way) {
        return exchange -> {
            boolean upload = !exchange.isRequestComplete();
            try {
                switch (way) {
                    case "receiver" -> exchange.getRequestReceiver().receiveFullBytes((whole, body) -> {});
                    case "sender" -> exchange.getResponseSender().send(ByteBuffer.allocate(32 * MEGABYTE));
                    case "unread" -> exchange.setStatusCode(204);
                    default -> {
                        exchange.getInputStream().readAllBytes();
                        byte[] piece = upload ? "read".getBytes(ISO_8859_1) : new byte[MEGABYTE];
                        for (int i = 0; i < (upload ? 1 : 64); i++) {
                            exchange.getOutputStream().write(piece);
                        }
                    }
                }
            } catch (IOException e) {
                failures.add(e);
                throw e;
            }
        };
    }
}
