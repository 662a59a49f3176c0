package io.threadfirst.netty;

import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.threadfirst.kit.Fixture;
import io.threadfirst.kit.LogWatch;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;

/** A real Netty server, which must leave no buffer, open channel or unexpected warning. */
abstract class NettyFixture extends Fixture {
    final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
    /** The paths that reached {@link #handle}, in order. */
    final List<String> handled = new CopyOnWriteArrayList<>();

    final List<Channel> accepted = new CopyOnWriteArrayList<>();
    final LogWatch log = new LogWatch();
    EventLoopGroup loop;
    Channel server;

    NettyFixture() {
        atEnd(() -> assertThat(log.alarming()).isEmpty());
        atEnd(log::close);

        atEnd(() -> {
            if (loop != null) {
                loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).sync();
            }
        });
        atEnd(() -> {
            eventually(() -> assertThat(accepted).noneMatch(Channel::isRegistered));
            if (pool != null) {
                awaitEmpty();
            }
            awaitCount("unreleased bytes", this::buffered, 0);
        });
    }

    /** Once for each class, since a collection takes longer than most tests. A report names the code that leaked. */
    @AfterAll
    static void assertNoBufferLeaked() {
        LogWatch leakLog = new LogWatch();
        logLeaks();
        leakLog.close();
        assertThat(leakLog.alarming()).isEmpty();
    }

    /** Netty logs the buffers that were collected unreleased when it next allocates one. */
    static void logLeaks() {
        System.gc();
        ByteBufAllocator.DEFAULT.directBuffer(1).release();
    }

    static FullHttpResponse ok(String text) {
        return new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.copiedBuffer(text, UTF_8));
    }

    static HttpResponse okHead() {
        return new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
    }

    void serveHttp() {
        serve(this::addHttp);
    }

    void addHttp(ChannelPipeline pipeline) {
        ThreadFirstNetty.addHttp(pipeline, pool, this::handle);
    }

    void serveStreaming(StreamingHttpHandler handler) {
        serve(pipeline -> ThreadFirstNetty.addStreamingHttp(pipeline, pool, handler));
    }

    void serve(Consumer<ChannelPipeline> init) {
        serve(Transport.NIO, init);
    }

    void serve(Transport transport, Consumer<ChannelPipeline> init) {
        loop = transport.newLoop();
        server = new ServerBootstrap()
                .group(loop)
                .channel(transport.serverChannel())
                .childOption(ChannelOption.ALLOCATOR, allocator)
                .childOption(ChannelOption.SO_SNDBUF, 64 * 1024)
                .childOption(ChannelOption.SO_RCVBUF, 64 * 1024)
                .childHandler(initializer(pipeline -> {
                    accepted.add(pipeline.channel());
                    init.accept(pipeline);
                }))
                .bind(InetAddress.getLoopbackAddress(), 0)
                .syncUninterruptibly()
                .channel();
    }

    static ChannelHandler initializer(Consumer<ChannelPipeline> init) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                init.accept(channel.pipeline());
            }
        };
    }

    /** Answers with the path and the body; a path that starts with /block waits for {@link #release}. */
    FullHttpResponse handle(Channel channel, FullHttpRequest request) throws InterruptedException {
        assertThat(channel.eventLoop().inEventLoop()).isFalse();
        handled.add(request.uri());
        if (request.uri().startsWith("/block")) {
            awaitRelease();
        }
        return ok(request.uri() + request.content().toString(UTF_8));
    }

    void awaitHandled(int count) {
        eventually(() -> assertThat(handled).hasSize(count));
    }

    /** Lets the event loop go round often enough to do whatever it is free to do. */
    void letLoopRun() {
        for (int round = 0; round < 30; round++) {
            loop.schedule(() -> {}, 1, TimeUnit.MILLISECONDS).syncUninterruptibly();
        }
    }

    long buffered() {
        return allocator.metric().usedDirectMemory() + allocator.metric().usedHeapMemory();
    }

    @Override
    protected int port() {
        return ((InetSocketAddress) server.localAddress()).getPort();
    }
}
