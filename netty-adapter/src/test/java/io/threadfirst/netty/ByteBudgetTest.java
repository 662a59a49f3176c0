package io.threadfirst.netty;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.kit.RawHttp1.post;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.threadfirst.GateOptions;
import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import io.threadfirst.ShedReason;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.RawHttp2;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What requests and messages hold, and what becomes of them when the budget is used up. */
class ByteBudgetTest extends NettyFixture {
    private static final int BUDGET = 4_000_000;
    private static final String BODY = "x".repeat(500_000);

    private final List<HeldBytes> others = new ArrayList<>();

    @BeforeEach
    void createPool() {
        pool = limits(4, 200).strictFifo(true).maxBufferedBytes(BUDGET).build();
        atEnd(this::freeBudget);
    }

    /** Holds bytes as other requests would. */
    private void takeBudget(int bytes) {
        for (int i = 0; i < 2; i++) {
            HeldBytes share = new RequestGate(pool, GateOptions.defaults()).holdBytes();
            share.add(bytes / 2);
            others.add(share);
        }
    }

    private void freeBudget() {
        others.forEach(HeldBytes::close);
    }

    private long counted() {
        return pool.stats().bufferedBytes();
    }

    private static String chunk(String text) {
        return Integer.toHexString(text.length()) + "\r\n" + text + "\r\n";
    }

    @ParameterizedTest
    @EnumSource
    void anUploadWaitsInTheSocketForRoomAlsoBehindTheUsersAggregator(Transport transport) throws Exception {
        serve(
                transport,
                pipeline -> addHttp(pipeline.addLast(new HttpServerCodec(), new HttpObjectAggregator(600_000))));
        takeBudget(3_000_000);
        RawHttp1 client = connect();

        Future<Void> upload = client.flood(post("/", BODY), 1);
        awaitPaused(1);
        letLoopRun();

        assertThat(upload).isNotDone();
        assertThat(buffered()).isLessThan(70_000);
        connect().send(post("/small", "!")).expect("/small!");
        freeBudget();
        client.expect("/" + BODY);
    }

    @Test
    void anUploadThatGetsNoRoomInTimeIsShedAndItsConnectionCarriesOn() throws Exception {
        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofMillis(100)));
        serveHttp();
        takeBudget(3_000_000);
        RawHttp1 client = connect();

        for (String request :
                List.of(post("/", BODY), head("POST", "/", "Transfer-Encoding: chunked") + chunk(BODY) + chunk(""))) {
            long shedBefore = pool.stats().shed();
            Future<Void> upload = client.flood(request, 1);
            awaitPaused(1);
            clock.advanceUntil(Duration.ofMillis(10), () -> pool.stats().shed() > shedBefore);
            resultOf(upload);
            client.expect(503);
        }

        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofMinutes(1)));
        client.get("/next").expect("/next");
        assertThat(pool.stats().shed(ShedReason.MEMORY)).isEqualTo(2);
        awaitCount("counted bytes", this::counted, 3_000_000);
    }

    @Test
    void aBodyOfUnknownLengthReservesAsItGrowsAndWaitsMidway() throws Exception {
        serve(pipeline -> addHttp(Http2Test.http2(pipeline, 10)));
        RawHttp2 client = connectHttp2();
        RawHttp2.Stream upload = client.beginPost("/").send("start", false);
        client.ping();
        assertThat(counted()).isBetween(1L, 20_000L);
        takeBudget(3_000_000);

        upload.send(BODY, true);
        awaitPaused(1);
        freeBudget();

        assertThat(upload.outcome()).isEqualTo("200 /start" + BODY);
    }

    @Test
    void uploadsThatWaitForRoomCannotKeepItFromComing() {
        serve(pipeline -> ThreadFirstNetty.addStreamingHttp(
                Http2Test.http2(pipeline, 100), pool, exchange -> exchange.respond(ok(""))));
        RawHttp2 client = connectHttp2();
        List<RawHttp2.Stream> uploads = new ArrayList<>();

        // As the others finish, newcomers find the budget just as full.
        takeBudget(2_950_000);
        for (int i = 0; i < 46; i++) {
            uploads.add(client.beginPost("/"));
            client.ping();
            others.get(i % 2).add(Math.min(0, 2_950_000 - counted()));
        }
        freeBudget();

        assertThat(uploads.stream().map(upload -> upload.outcome().substring(0, 3)))
                .contains("200")
                .isSubsetOf("200", "503");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void uploadsThatShareTheirReadsWithOthersHoldNoMoreThanIsCounted(boolean streaming) {
        pool.reconfigure(limits -> limits.maxBufferedBytes(100_000_000));
        fillThreads();
        serve(pipeline -> {
            pipeline.channel().config().setRecvByteBufAllocator(new FixedRecvByteBufAllocator(65_536));
            if (streaming) {
                ThreadFirstNetty.addStreamingHttp(Http2Test.http2(pipeline, 10), pool, exchange -> {});
            } else {
                addHttp(Http2Test.http2(pipeline, 10));
            }
        });
        RawHttp2 client = connectHttp2();
        RawHttp2.Stream upload = client.beginPost("/");

        // Each frame comes in a read of its own.
        for (int i = 0; i < 120; i++) {
            upload.send("x".repeat(1_000), false);
            client.ping();
        }

        awaitPaused(streaming ? 1 : 0);
        eventually(() -> assertThat(buffered()).isBetween(60_000L, counted()));
        assertThat(counted()).isLessThan(300_000);
        upload.reset();
        awaitSubmitted(4);
    }

    @Test
    void largeHeadsCountOnceManyRequestsWait() {
        fillThreads();
        serve(pipeline -> addHttp(Http2Test.http2(pipeline, 200)));
        RawHttp2 client = connectHttp2();
        takeBudget(BUDGET - 10_000);
        for (int i = 0; i < 120; i++) {
            client.get("/");
        }
        awaitBacklog(120);
        String target = "/?" + "x".repeat(7_000);

        client.get(target);

        assertThat(client.get(target).outcome()).startsWith("503");
        assertThat(pool.stats().shed(ShedReason.MEMORY)).isOne();
        client.close();
        awaitSubmitted(4);
    }

    private void serveLines() {
        serve(pipeline -> OffloadTest.lines(pipeline)
                .addLast(ThreadFirstNetty.offload(pool, ByteBuf.class, (context, frame) -> {
                    awaitRelease();
                    OffloadTest.reply(context, "" + frame.readableBytes());
                })));
    }

    @Test
    void aChannelsWaitingMessagesCountAndPauseItAtOnceWhenThereIsNoRoom() throws Exception {
        serveLines();
        String line = "x".repeat(9_999) + "\n";
        RawHttp1 first = connect().send(line.repeat(10));
        awaitChannelBacklog(9);
        assertThat(counted()).isGreaterThan(95_000);
        takeBudget(BUDGET);

        RawHttp1 second = connect().send("\n" + line);

        awaitPaused(1);
        release();
        assertThat(first.text(50)).isEqualTo("9999\n".repeat(10));
        assertThat(second.text(7)).isEqualTo("0\n9999\n");
    }

    @Test
    void aLargeMessageWithoutRoomIsLetGoAtOnceAndClosesItsConnectionInItsTurn() throws Exception {
        serveLines();
        takeBudget(3_000_000);
        RawHttp1 busy = connect().send("a\n" + BODY + "\n");
        awaitChannelBacklog(1);

        assertThat(connect().send(BODY + "\n").textToEnd()).isEmpty();

        eventually(() -> assertThat(buffered()).isLessThan(100_000));
        release();
        assertThat(busy.textToEnd()).isEqualTo("1\n");
        assertThat(pool.stats().shed(ShedReason.MEMORY)).isEqualTo(2);
    }
}
