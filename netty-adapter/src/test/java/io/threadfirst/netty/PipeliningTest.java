package io.threadfirst.netty;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.kit.RawHttp1.post;
import static io.threadfirst.waiting.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpServerCodec;
import io.threadfirst.GateOptions;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.netty.internal.channel.Inbox;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PipeliningTest extends NettyFixture {
    @Test
    void theAggregatorsOwnAnswersWaitTheirTurn() throws Exception {
        pool(4, 4);
        serve(pipeline -> ThreadFirstNetty.addHttp(pipeline, pool, this::handle, GateOptions.defaults(), 4));
        RawHttp1 continuing =
                connect().get("/block").send(head("POST", "/up", "Content-Length: 2", "Expect: 100-continue"));
        RawHttp1 oversized = connect().get("/block").send(post("/big", "too long"));
        awaitChannelBacklog(3);

        release();

        continuing.expect("/block");
        continuing.expect(100);
        continuing.send("ab").expect("/upab");
        oversized.expect("/block");
        oversized.expect(413);
    }

    @Test
    void anAggregatorAlreadyInThePipelineKeepsItsLimitAndItsTurn() throws Exception {
        pool(4, 4);
        serve(pipeline -> addHttp(pipeline.addLast(new HttpServerCodec(), new HttpObjectAggregator(4))));
        RawHttp1 client = connect().get("/block").send(post("/big", "too long"));
        awaitChannelBacklog(2);

        release();

        client.expect("/block");
        client.expect(413);
    }

    @Test
    void aRefusedExpectationEndsTheConnection() throws Exception {
        pool(1, 1);
        serveHttp();

        RawHttp1 client = connect().send(head("POST", "/", "Content-Length: 9999999", "Expect: 100-continue"));

        assertThat(client.expect(413).headers()).containsEntry("Connection", "close");
        client.expectEnd();
    }

    @Test
    void pastTheDepthThatHttpServerCodecAllowsTheRunningRequestIsAnsweredAndTheConnectionEnds() throws Exception {
        EmbeddedChannel trial = new EmbeddedChannel(new HttpServerCodec());
        assumeTrue(
                catchThrowable(() -> trial.writeInbound(
                                Unpooled.copiedBuffer(head("GET", "/").repeat(200), UTF_8)))
                        != null,
                "this Netty's codec has no such limit");
        pool(4, 4);
        serve(pipeline -> {
            pipeline.channel().config().setRecvByteBufAllocator(new FixedRecvByteBufAllocator(65_536));
            addHttp(pipeline.addLast(new HttpServerCodec()));
        });
        String[] paths = IntStream.range(0, 200).mapToObj(i -> "/" + i).toArray(String[]::new);

        RawHttp1 client = connect().get(paths);

        client.expect("/0");
        client.expectEnd();
    }

    @ParameterizedTest
    @EnumSource
    void pipelinedUploadsStayInTheSocketWhileTheHandlerIsBusy(Transport transport) throws Exception {
        pool(4, 4);
        serve(transport, this::addHttp);
        RawHttp1 client = connect().get("/block");
        String body = "x".repeat(100_000);

        Future<Void> uploads = client.flood(post("/", body), 100);
        awaitHandled(1);
        awaitPaused(1);
        letLoopRun();

        assertThat(buffered()).isLessThan(3 * Inbox.MAX_BYTES);
        assertThat(uploads).isNotDone();
        assertThat(handled).containsExactly("/block");
        release();
        client.expect("/block");
        for (int i = 0; i < 100; i++) {
            client.expect("/" + body);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aClientThatDoesNotReadIsNotServedFurther(Transport transport) throws Exception {
        String large = "x".repeat(500_000);
        pool(4, 4);
        serve(
                transport,
                pipeline -> ThreadFirstNetty.addHttp(pipeline, pool, (channel, request) -> {
                    handled.add(request.uri());
                    return ok(large);
                }));

        RawHttp1 client = connect().send(head("GET", "/").repeat(20));
        awaitHandled(1);
        letLoopRun();

        assertThat(handled).hasSize(1);
        for (int i = 0; i < 20; i++) {
            client.expect(large);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aClientThatLeavesFreesItsPlaceInTheQueue(Transport transport) throws Exception {
        pool(1, 1);
        serve(transport, this::addHttp);
        fillThreads();
        RawHttp1 client = connect().send(post("/a", "body") + post("/b", "body"));
        awaitSubmitted(2);

        client.close();

        awaitSubmitted(1);
        eventually(() -> assertThat(buffered()).isZero());
        assertThat(pool.stats().shed()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void leavingWhileQueuedAndPausedReleasesEverything(Transport transport) throws Exception {
        pool(1, 1);
        serve(transport, this::addHttp);
        fillThreads();
        RawHttp1 client = connect().send(post("/", "body").repeat(100));
        awaitPaused(1);

        client.close();
        release();

        eventually(() -> assertThat(accepted).noneMatch(Channel::isOpen));
        awaitChannelBacklog(0);
        awaitPaused(0);
        eventually(() -> assertThat(buffered()).isZero());
    }

    @Test
    void aDecoratorSeesWhatEarlierHandlersMadeCurrentForEachRequest() throws Exception {
        ThreadLocal<String> trace = new ThreadLocal<>();
        ChannelHandler tracing = new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                trace.set(((HttpRequest) message).uri());
                context.fireChannelRead(message);
                trace.remove();
            }
        };
        pool = ThreadFirstExecutor.builder("test")
                .taskDecorator(task -> {
                    String captured = trace.get();
                    return () -> {
                        trace.set(captured);
                        task.run();
                    };
                })
                .build();
        serve(pipeline -> ThreadFirstNetty.addHttp(
                pipeline.addLast(new HttpServerCodec(), tracing), pool, (channel, request) -> ok(trace.get())));

        connect().get("/a", "/b", "/c").expect("/a", "/b", "/c");
    }

    @Test
    void aFailureInAnEarlierHandlerClosesTheConnectionRatherThanHangIt() throws Exception {
        pool(1, 1);
        serve(pipeline ->
                addHttp(pipeline.addLast(new HttpServerCodec(), new SimpleChannelInboundHandler<HttpRequest>() {
                    @Override
                    protected void channelRead0(ChannelHandlerContext context, HttpRequest request) {
                        throw new IllegalStateException("filter");
                    }
                })));

        connect().get("/").expectEnd();

        assertThat(log.takeFailure()).hasMessage("filter");
    }
}
