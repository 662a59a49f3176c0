package io.threadfirst.jetty;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.GateOptions;
import io.threadfirst.ShedReason;
import io.threadfirst.kit.RawHttp2;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jetty.io.ArrayByteBufferPool;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.Test;

/** What waiting requests pin, and how it is counted. */
class BufferedBytesTest extends JettyFixture {
    private static final int WINDOW = 1 << 20;
    private static final String BODY = "x".repeat(400_000);

    private final ArrayByteBufferPool.Tracking buffers = new ArrayByteBufferPool.Tracking();

    /** Only {@code /exempt} runs until the release. Each request is answered with the length of its body. */
    private void serveStalled(long budget) throws Exception {
        pool = limits(1, 1_000).maxBufferedBytes(budget).build();
        server = new Server(ThreadFirstJetty.threadPool(pool), null, buffers);
        server.setHandler(ThreadFirstJetty.gate(
                pool,
                handler((request, response, callback) -> Content.Sink.write(
                        response, true, "" + Content.Source.asString(request).length(), callback)),
                GateOptions.defaults().withExemptPaths("/exempt")));
        start(server);
        fillThreads();
    }

    private static List<RawHttp2.Stream> upload(RawHttp2 client, int count) {
        return Stream.generate(() -> client.beginPost("/").send(BODY, true))
                .limit(count)
                .toList();
    }

    @Test
    void whileNobodyReadsAConnectionHoldsOneWindowAndNothingIsShed() throws Exception {
        serveStalled(64 << 20);
        RawHttp2 client = connectHttp2();
        List<RawHttp2.Stream> waiting = upload(client, 20);

        awaitCount("the window", client::window, 0);
        client.ping();

        assertThat(client.window()).isZero();
        assertThat(pool.stats().bufferedBytes()).isBetween((long) WINDOW, 4L * WINDOW);
        release();
        assertThat(waiting).extracting(RawHttp2.Stream::outcome).containsOnly("200 400000");
    }

    @Test
    void aRunningUploadGetsThroughWhenTheWaitingOnesExceedTheBudgetAndTheWindowDoesNotGrow() throws Exception {
        // More than the buffers of any one upload, which would be let past the budget.
        serveStalled(12 << 20);
        RawHttp2 client = connectHttp2();
        List<RawHttp2.Stream> waiting = upload(client, 60);

        assertThat(client.beginPost("/exempt").send(BODY.repeat(5), true).outcome())
                .isEqualTo("200 2000000");

        assertThat(pool.stats().shed(ShedReason.MEMORY)).isPositive();
        eventually(() -> assertThat(pool.stats().bufferedBytes()).isLessThanOrEqualTo(12 << 20));
        release();
        assertThat(waiting.stream().map(RawHttp2.Stream::outcome))
                .contains("200 400000")
                .allMatch(outcome -> outcome.equals("200 400000") || outcome.startsWith("503"));
        client.ping();
        eventually(() -> assertThat(client.window()).isBetween(WINDOW / 2 - 1, WINDOW));
    }

    @Test
    void handlersThatPauseInTheMiddleOfTheirBodiesStarveNoOther() throws Exception {
        serve(5, 0, handler((request, response, callback) -> {
            InputStream body = Content.Source.asInputStream(request);
            if (body.read() == 'p') {
                awaitRelease();
            }
            Content.Sink.write(response, true, "" + body.readAllBytes().length, callback);
        }));
        RawHttp2 client = connectHttp2();
        List<RawHttp2.Stream> paused = Stream.generate(
                        () -> client.beginPost("/").send("p", false))
                .limit(4)
                .toList();
        awaitCount("paused handlers", held::get, 4);
        paused.forEach(stream -> stream.send(BODY, true));
        awaitCount("the window", client::window, 0);

        assertThat(client.beginPost("/").send("x" + BODY, true).outcome()).isEqualTo("200 400000");

        release();
        assertThat(paused).extracting(RawHttp2.Stream::outcome).containsOnly("200 400000");
    }

    @Test
    void smallFramesCountAsTheBuffersThatTheyPin() throws Exception {
        serveStalled(64 << 20);
        RawHttp2 client = connectHttp2();
        RawHttp2.Stream upload = client.beginPost("/");

        for (int i = 0; i < 200; i++) {
            long before = bytesIn();
            upload.send("x".repeat(200), false);
            until(() -> bytesIn() > before);
        }

        eventually(() -> {
            long pinned = buffers.getLeaks().stream()
                    .mapToLong(buffer -> buffer.getByteBuffer().capacity())
                    .sum();
            assertThat(pool.stats().bufferedBytes()).isBetween(pinned * 3 / 4, pinned * 3 / 2);
        });
        upload.reset();
        awaitCount("buffered bytes", () -> pool.stats().bufferedBytes(), 0);
    }

    private long bytesIn() {
        return connector
                .getConnectedEndPoints()
                .iterator()
                .next()
                .getConnection()
                .getBytesIn();
    }

    @Test
    void largeHeadsCountOnceManyWait() throws Exception {
        serveStalled(100_000);
        String request = head("GET", "/", "Cookie: " + "x".repeat(7_000));

        for (int sent = 1; pool.stats().shed() == 0; sent++) {
            assertThat(sent).isLessThan(500);
            connect().send(request);
            awaitCount("decided", () -> pool.stats().backlog() + pool.stats().shed(), sent);
        }

        assertThat(pool.stats().shed(ShedReason.MEMORY)).isOne();
        connect().get("/exempt").expect("0");
    }
}
