package io.threadfirst.netty;

import static io.threadfirst.waiting.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.MessageToMessageDecoder;
import io.threadfirst.ShedReason;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.netty.internal.channel.Channels;
import io.threadfirst.netty.internal.channel.Inbox;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OffloadTest extends NettyFixture {
    static void reply(ChannelHandlerContext context, String line) {
        context.writeAndFlush(ByteBufUtil.writeUtf8(context.alloc(), line + "\n"))
                .addListener(done -> {});
    }

    static ChannelPipeline lines(ChannelPipeline pipeline) {
        return pipeline.addLast(new LineBasedFrameDecoder(1 << 20));
    }

    private void echo(ChannelHandlerContext context, ByteBuf frame) throws InterruptedException {
        assertThat(pool.isWorkerThread()).isTrue();
        String line = frame.toString(UTF_8);
        handled.add(line);
        if (line.equals("block")) {
            awaitRelease();
        } else if (line.equals("throw")) {
            throw new IllegalStateException("thrown");
        }
        reply(context, line);
    }

    private ChannelPipeline addEcho(ChannelPipeline pipeline) {
        return lines(pipeline).addLast("echo", ThreadFirstNetty.offload(pool, ByteBuf.class, this::echo));
    }

    @ParameterizedTest
    @EnumSource
    void oneBlockedChannelDelaysNoOther(Transport transport) throws Exception {
        pool(2, 10);
        serve(transport, this::addEcho);
        connect().send("block\n");
        awaitHandled(1);

        for (int i = 0; i < 20; i++) {
            assertThat(connect().send(i + "\n").line()).isEqualTo("" + i);
        }
    }

    @ParameterizedTest
    @EnumSource
    void repliesKeepTheirOrderWhenTheFirstFrameIsSlow(Transport transport) throws Exception {
        pool(4, 4);
        serve(transport, this::addEcho);
        RawHttp1 client = connect().send("block\nb\nc\n");
        awaitChannelBacklog(2);

        release();

        assertThat(client.text(10)).isEqualTo("block\nb\nc\n");
    }

    @Test
    void otherMessagesAndFailuresPassOnInTheirTurn() throws Exception {
        pool(4, 4);
        serve(pipeline -> lines(pipeline)
                .addLast(new MessageToMessageDecoder<ByteBuf>() {
                    @Override
                    protected void decode(ChannelHandlerContext context, ByteBuf frame, List<Object> out) {
                        out.add(frame.readableBytes() == 1 ? frame.toString(UTF_8) : frame.retain());
                    }
                })
                .addLast(ThreadFirstNetty.offload(pool, ByteBuf.class, this::echo))
                .addLast(new SimpleChannelInboundHandler<String>() {
                    @Override
                    protected void channelRead0(ChannelHandlerContext context, String text) {
                        reply(context, "passed " + text);
                    }

                    @Override
                    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
                        reply(context, failure.getMessage());
                    }
                }));
        RawHttp1 client = connect().send("block\na\nthrow\nlast\n");
        awaitChannelBacklog(3);

        release();

        assertThat(client.text(27)).isEqualTo("block\npassed a\nthrown\nlast\n");
        assertThat(pool.stats().failed()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void aFullChannelStopsReadingEvenIfAnotherHandlerAsksForMore(Transport transport) throws Exception {
        ChannelHandler eager = new ChannelInboundHandlerAdapter() {
            @Override
            public void channelReadComplete(ChannelHandlerContext context) {
                context.read();
            }
        };
        pool(4, 4);
        serve(transport, pipeline -> addEcho(pipeline.addLast(eager)));
        RawHttp1 client = connect().send("block\n");
        String line = "x".repeat(10_000);

        Future<Void> flood = client.flood(line + "\n", 200);
        awaitPaused(1);
        letLoopRun();

        assertThat(pool.stats().channelBacklog()).isLessThan(Inbox.MAX_MESSAGES);
        assertThat(flood).isNotDone();
        release();
        assertThat(client.text(6 + 200 * 10_001)).hasSize(6 + 200 * 10_001);
    }

    @Test
    void aPauseLeavesManualReadingManual() throws Exception {
        pool(4, 4);
        serve(pipeline -> {
            pipeline.channel().config().setAutoRead(false);
            addEcho(pipeline);
        });
        RawHttp1 client = connect().send("block\n" + "x\n".repeat(100));
        eventually(() -> assertThat(accepted).hasSize(1));
        Channel channel = accepted.get(0).read();
        awaitPaused(1);

        channel.read();
        client.send("held\n");
        letLoopRun();
        release();

        assertThat(client.text(211)).endsWith("held\n");
        assertThat(channel.config().isAutoRead()).isFalse();
        channel.close().sync();
    }

    @Test
    void aPeerThatDoesNotReadIsNotServedFurther() throws Exception {
        pool(4, 4);
        serve(pipeline -> lines(pipeline).addLast(ThreadFirstNetty.offload(pool, ByteBuf.class, (context, frame) -> {
            handled.add("");
            reply(context, "x".repeat(499_999));
        })));

        RawHttp1 client = connect().send("\n".repeat(10));
        awaitHandled(1);
        letLoopRun();

        assertThat(handled).hasSize(1);
        assertThat(client.text(5_000_000).length()).isEqualTo(5_000_000);
    }

    @ParameterizedTest
    @EnumSource
    void whatArrivedBeforeADisconnectIsStillHandledAndReleased(Transport transport) throws Exception {
        pool(1, 1);
        serve(transport, this::addEcho);
        fillThreads();
        RawHttp1 client = connect().send("x\n".repeat(100));
        awaitPaused(1);

        client.close();
        accepted.get(0).close().sync();
        release();

        awaitHandled(100);
        eventually(() -> assertThat(buffered()).isZero());
    }

    @Test
    void aShedMessageClosesTheConnectionAfterEarlierRepliesAndLeavesNoGap() throws Exception {
        pool(1, 0);
        serve(this::addEcho);
        RawHttp1 client = connect().send("block\nb\nc\n");
        awaitHandled(1);
        awaitChannelBacklog(2);

        pool.shutdown();
        release();

        assertThat(client.text(100)).isEqualTo("block\n");
        // The second is shed when the lingering close ends.
        clock.advanceUntil(() -> pool.stats().shed() == 2);
    }

    @Test
    void aShedMessageCanBeAnsweredInItsTurn() throws Exception {
        pool = ThreadFirstExecutor.builder("test")
                .maxThreads(1)
                .maxQueueWait(Duration.ofMillis(20))
                .build();
        serve(pipeline -> lines(pipeline)
                .addLast(ThreadFirstNetty.offload(pool, ByteBuf.class, this::echo, OnShed.FIRE_EVENT))
                .addLast(new ChannelInboundHandlerAdapter() {
                    @Override
                    public void userEventTriggered(ChannelHandlerContext context, Object event) {
                        if (event instanceof ShedMessage shed) {
                            reply(context, shed.reason() + " " + ((ByteBuf) shed.message()).toString(UTF_8));
                        }
                        context.fireUserEventTriggered(event);
                    }
                }));
        fillThreads();

        RawHttp1 client = connect().send("a\nb\n");

        assertThat(List.of(client.line(), client.line())).containsExactly("EXPIRED a", "EXPIRED b");
        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofMinutes(1)));
        release();
        assertThat(client.send("c\n").line()).isEqualTo("c");
    }

    @Test
    void messagesThatAreNeverShedWaitPastAFullQueueUntilThePoolStops() throws Exception {
        pool(1, 0);
        serve(pipeline ->
                lines(pipeline).addLast(ThreadFirstNetty.offload(pool, ByteBuf.class, this::echo, OnShed.NEVER)));
        fillThreads();
        RawHttp1 client = connect().send("a\nb\n");
        awaitSubmitted(2);

        pool.shutdown();
        release();

        assertThat(client.text(100)).isEqualTo("a\n");
        assertThat(pool.stats().shed(ShedReason.SHUTDOWN)).isOne();
    }

    @Test
    void overfillingWithDatagramsReleasesEveryOneAndKeepsTheChannel() throws Exception {
        pool(1, 0);
        fillThreads();
        loop = Transport.NIO.newLoop();
        Channel channel = new Bootstrap()
                .group(loop)
                .channel(NioDatagramChannel.class)
                .option(ChannelOption.ALLOCATOR, allocator)
                .handler(ThreadFirstNetty.offload(
                        pool,
                        DatagramPacket.class,
                        (context, packet) -> handled.add(packet.content().toString(UTF_8))))
                .bind(InetAddress.getLoopbackAddress(), 0)
                .sync()
                .channel();

        try (DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            var packet = new java.net.DatagramPacket(new byte[] {'x'}, 1, channel.localAddress());
            for (int i = 0; i < 500; i++) {
                socket.send(packet);
            }
            eventually(() -> assertThat(pool.stats().shed()).isGreaterThan(Inbox.MAX_MESSAGES));
            release();
            eventually(() -> {
                socket.send(packet);
                assertThat(handled).contains("x");
            });
        }
        eventually(() -> assertThat(buffered()).isZero());
    }

    @Test
    void removalHandsTheWaitingMessagesToTheNextHandlerInOrder() throws Exception {
        pool(1, 1);
        serve(pipeline -> addEcho(pipeline).addLast(new SimpleChannelInboundHandler<ByteBuf>() {
            @Override
            protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
                reply(context, frame.toString(UTF_8));
            }
        }));
        fillThreads();
        String sent = IntStream.range(0, 100).mapToObj(i -> i + "\n").collect(Collectors.joining());
        RawHttp1 client = connect().send(sent);
        awaitPaused(1);

        loop.submit(() -> accepted.get(0).pipeline().remove("echo")).sync();

        assertThat(client.text(sent.length())).isEqualTo(sent);
        assertThat(client.send("later\n").line()).isEqualTo("later");
        awaitSubmitted(1);
    }

    @Test
    void theEndOfInputFollowsTheLastMessage() throws Exception {
        pool(1, 1);
        serve(pipeline -> {
            pipeline.channel().config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
            addEcho(pipeline).addLast(new ChannelInboundHandlerAdapter() {
                @Override
                public void userEventTriggered(ChannelHandlerContext context, Object event) {
                    if (event instanceof ChannelInputShutdownEvent) {
                        Channels.close(context);
                    }
                }
            });
        });
        RawHttp1 client = connect().send("block\nb\n");
        client.halfClose();
        awaitChannelBacklog(2);

        release();

        assertThat(client.text(100)).isEqualTo("block\nb\n");
    }

    @Test
    void anEventLoopThatShutsDownFirstLeavesNothingBehind() throws Exception {
        pool(1, 1);
        serve(pipeline -> lines(pipeline)
                .addLast(ThreadFirstNetty.offload(pool, ByteBuf.class, (context, frame) -> awaitRelease())));
        connect().send("x\n".repeat(100));
        awaitPaused(1);

        // Without a quiet period, a 4.2.7 loop that is told to stop while it runs its tasks leaves its channels open.
        loop.shutdownGracefully(100, 5_000, TimeUnit.MILLISECONDS).sync();
        release();

        eventually(() -> assertThat(buffered()).isZero());
    }
}
