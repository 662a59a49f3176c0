package io.threadfirst.netty;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2StreamFrameToHttpObjectCodec;
import io.threadfirst.GateOptions;
import io.threadfirst.ShedReason;
import io.threadfirst.kit.RawHttp2;
import io.threadfirst.netty.internal.channel.Inbox;
import io.threadfirst.netty.internal.http.Responses;
import io.threadfirst.netty.internal.http2.Http2ConnectionControl;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class Http2Test extends NettyFixture {
    static ChannelPipeline http2(ChannelPipeline pipeline, int maxStreams) {
        return pipeline.addLast(Http2FrameCodecBuilder.forServer()
                .initialSettings(Http2Settings.defaultSettings().maxConcurrentStreams(maxStreams))
                .build());
    }

    private RawHttp2 connectStreaming(StreamingHttpHandler handler) {
        serve(pipeline -> ThreadFirstNetty.addStreamingHttp(http2(pipeline, 10), pool, handler));
        return connectHttp2();
    }

    @ParameterizedTest
    @EnumSource
    void aPostBringsItsBodyAndAHeadGetsNone(Transport transport) {
        pool(2, 1);
        serve(transport, pipeline -> addHttp(http2(pipeline, 10)));
        RawHttp2 client = connectHttp2();

        assertThat(client.beginPost("/up").send("load", true).outcome()).isEqualTo("200 /upload");
        assertThat(client.open("HEAD", "/head", true).outcome()).isEqualTo("200");
    }

    @Test
    void aClientThatKeepsToTheStreamLimitIsNeverShed() {
        pool(4, 4);
        serve(pipeline -> http2(pipeline, 1).addLast(new Http2MultiplexHandler(initializer(this::addHttp))));
        RawHttp2 client = connectHttp2();

        for (int i = 0; i < 200; i++) {
            assertThat(client.get("/" + i).outcome()).isEqualTo("200 /" + i);
        }
    }

    @ParameterizedTest
    @EnumSource
    void cancelledStreamsCannotHoldMoreWorkersThanTheStreamLimit(Transport transport) {
        pool(20, 0);
        GateOptions options = GateOptions.defaults().withRoute("/block", route -> {});
        // As the user's own initializer would, which makes a gate for each stream.
        serve(
                transport,
                pipeline -> http2(pipeline, 4)
                        .addLast(new Http2MultiplexHandler(
                                initializer(stream -> ThreadFirstNetty.addHttp(stream, pool, this::handle, options)))));
        RawHttp2 client = connectHttp2();
        for (int i = 1; i <= 4; i++) {
            RawHttp2.Stream call = client.get("/block");
            awaitHandled(i);
            call.reset();
        }

        assertThat(client.get("/block").outcome()).startsWith("503");
        assertThat(pool.stats().shed(ShedReason.CONNECTION_LIMIT)).isOne();
        assertThat(client.get("/other").outcome()).isEqualTo("200 /other");
        release();
        awaitIdle();
        assertThat(client.get("/block").outcome()).isEqualTo("200 /block");
    }

    @Test
    void theLimitCoversOffloadedFramesToo() {
        pool(20, 0);
        serve(pipeline -> http2(pipeline, 1)
                .addLast(new Http2MultiplexHandler(initializer(stream -> stream.addLast(ThreadFirstNetty.offload(
                        pool, Http2HeadersFrame.class, (context, frame) -> awaitRelease()))))));
        RawHttp2 client = connectHttp2();
        RawHttp2.Stream first = client.get("/");
        awaitSubmitted(1);
        first.reset();

        assertThat(client.get("/").outcome()).isEqualTo("reset");
        assertThat(pool.stats().shed(ShedReason.CONNECTION_LIMIT)).isOne();
    }

    @Test
    void aCodecThatAdvertisesNoLimitGetsOne() {
        pool(1, 1);
        serve(pipeline -> addHttp(pipeline.addLast(Http2FrameCodecBuilder.forServer()
                .initialSettings(new Http2Settings())
                .build())));
        RawHttp2 client = connectHttp2();
        RawHttp2.Stream first = client.beginPost("/first");
        for (int i = 1; i < Http2ConnectionControl.DEFAULT_LIMIT; i++) {
            client.beginPost("/");
        }

        assertThat(client.get("/").outcome()).startsWith("503");
        assertThat(first.send("", true).outcome()).isEqualTo("200 /first");
    }

    @ParameterizedTest
    @ValueSource(ints = {250, 300, 350, 400, 450})
    void answersThatPassTheHighWaterMarkWithinOneReadKeepTheirFramesWhole(int mark) {
        pool(1, 1);
        serve(pipeline -> {
            // Which of these low marks is passed in the middle of a frame depends on the frames' sizes.
            pipeline.channel().config().setWriteBufferWaterMark(new WriteBufferWaterMark(mark - 50, mark));
            http2(pipeline, 100)
                    .addLast(new Http2MultiplexHandler(initializer(stream -> addHttp(stream.addLast(
                            new Http2StreamFrameToHttpObjectCodec(true),
                            new SimpleChannelInboundHandler<HttpRequest>() {
                                @Override
                                protected void channelRead0(ChannelHandlerContext context, HttpRequest request) {
                                    Responses.send(context, ok("inline"));
                                    context.channel()
                                            .parent()
                                            .pipeline()
                                            .context(Http2FrameCodec.class)
                                            .flush();
                                }
                            })))));
        });
        RawHttp2 client = connectHttp2();
        client.ping();
        CompletableFuture<Void> allSent = new CompletableFuture<>();
        loop.execute(allSent::join);

        List<RawHttp2.Stream> streams =
                Stream.generate(() -> client.get("/")).limit(50).toList();
        allSent.complete(null);

        assertThat(streams).extracting(RawHttp2.Stream::outcome).containsOnly("200 inline");
    }

    @Test
    void aStreamCancelledInTheReadThatOpenedItNeverRuns() {
        pool(2, 2);
        serve(pipeline -> addHttp(http2(pipeline, 10)));
        RawHttp2 client = connectHttp2();
        CompletableFuture<Void> bothSent = new CompletableFuture<>();
        CompletableFuture<Void> loopHeld = new CompletableFuture<>();
        loop.execute(() -> {
            loopHeld.complete(null);
            bothSent.join();
        });
        loopHeld.join();

        client.get("/cancelled").reset();
        RawHttp2.Stream next = client.get("/next");
        bothSent.complete(null);

        assertThat(next.outcome()).isEqualTo("200 /next");
        assertThat(handled).containsExactly("/next");
    }

    @Test
    void aPausedUploadDoesNotStarveItsSiblings() {
        pool(4, 4);
        RawHttp2 client = connectStreaming(exchange -> {
            if (exchange.request().uri().equals("/block")) {
                awaitRelease();
            }
            exchange.respond(ok("" + exchange.body().transferTo(OutputStream.nullOutputStream())));
        });
        String body = "x".repeat(2_000_000);
        RawHttp2.Stream paused = client.beginPost("/block").send(body, true);
        awaitPaused(1);
        letLoopRun();

        assertThat(client.beginPost("/").send(body, true).outcome()).isEqualTo("200 2000000");
        assertThat(buffered()).isLessThan(4 * Inbox.MAX_BYTES);
        release();
        assertThat(paused.outcome()).isEqualTo("200 2000000");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQueuedAndPausedUploadIsReleasedAtOnceWhenItIsCancelledOrItsConnectionDrops(boolean drops) {
        pool(1, 1);
        fillThreads();
        RawHttp2 client = connectStreaming(exchange -> {});
        RawHttp2.Stream upload = client.beginPost("/").send("x".repeat(1_000_000), true);
        awaitPaused(1);
        letLoopRun();

        if (drops) {
            client.close();
        } else {
            upload.reset();
        }

        awaitSubmitted(1);
        awaitPaused(0);
        eventually(() -> assertThat(buffered()).isLessThan(drops ? 1 : 10_000));
    }

    @Test
    void aFailureMidResponseResetsOnlyItsStream() throws Exception {
        pool(2, 2);
        RawHttp2 client = connectStreaming(exchange -> {
            exchange.respond(ok("x".repeat(200_000))).flush();
            if (exchange.request().uri().equals("/fail")) {
                throw new IllegalStateException("late");
            }
        });

        assertThat(client.get("/fail").outcome()).isEqualTo("reset");
        assertThat(log.takeFailure()).hasMessage("late");
        assertThat(client.get("/").outcome()).hasSize(200_004);
    }

    @Test
    void aClientThatResetsEachShedUploadKeepsItsConnection() {
        pool(1, 0);
        AtomicInteger answers = new AtomicInteger();
        ChannelHandler counter = new ChannelOutboundHandlerAdapter() {
            @Override
            public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
                answers.addAndGet(message instanceof Http2HeadersFrame ? 1 : 0);
                var unused = context.write(message, promise);
            }
        };
        serve(pipeline -> ThreadFirstNetty.addStreamingHttp(http2(pipeline, 10).addLast(counter), pool, exchange -> {
            awaitRelease();
            exchange.respond(ok("kept"));
        }));
        RawHttp2 client = connectHttp2();
        RawHttp2.Stream running = client.get("/");
        awaitSubmitted(1);

        for (int i = 1; i <= 250; i++) {
            RawHttp2.Stream shed = client.beginPost("/");
            client.ping();
            client.ping();
            if (answers.get() < i) {
                shed.send("the rest", true);
            }
            assertThat(shed.outcome()).startsWith("503");
            shed.reset();
        }

        release();
        assertThat(running.outcome()).isEqualTo("200 kept");
    }

    @Test
    void anOversizedBodyGets413OnItsStreamAlone() {
        pool(2, 2);
        serve(pipeline -> addHttp(http2(pipeline, 10)));
        RawHttp2 client = connectHttp2();

        RawHttp2.Stream upload = client.beginPost("/").send("x".repeat(2 << 20), true);

        assertThat(upload.outcome()).isEqualTo("413");
        assertThat(client.get("/").outcome()).isEqualTo("200 /");
    }
}
