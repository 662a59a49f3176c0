package io.threadfirst.servers;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.GlobalEventExecutor;
import io.threadfirst.examples.Http2Detector;
import io.threadfirst.kit.Tls;
import io.threadfirst.loadkit.Loopback;
import io.threadfirst.netty.StreamingExchange;
import io.threadfirst.netty.ThreadFirstNetty;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLEngine;

final class NettyUnderTest implements ServerUnderTest {
    private final Setup setup;
    private final boolean streaming;
    private final Queue<String> accessLog = new ConcurrentLinkedQueue<>();
    private final ChannelGroup connections = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
    private final UnpooledByteBufAllocator counted = new UnpooledByteBufAllocator(true);
    private EventLoopGroup loops;
    private Channel server;

    NettyUnderTest(Setup setup, boolean streaming) {
        this.setup = setup;
        this.streaming = streaming;
    }

    @Override
    @SuppressWarnings("deprecation") // 4.2 deprecates NioEventLoopGroup, and 4.1 lacks its replacement
    public void start() {
        loops = new NioEventLoopGroup(setup.ioThreads());
        server = Loopback.netty(loops, loops, pipeline -> {
            connections.add(pipeline.channel());
            if (setup.countBuffers()) {
                pipeline.channel().config().setAllocator(counted);
            }
            if (setup.secure()) {
                pipeline.addLast(tls());
            }
            pipeline.addLast(new Http2Detector(this::addHandlers));
        });
    }

    private static SslHandler tls() {
        SSLEngine engine = Tls.CONTEXT.createSSLEngine();
        engine.setUseClientMode(false);
        engine.setHandshakeApplicationProtocolSelector((same, offered) -> offered.contains("h2") ? "h2" : "");
        return new SslHandler(engine);
    }

    private void addHandlers(ChannelPipeline pipeline) {
        if (streaming) {
            ThreadFirstNetty.addStreamingHttp(pipeline, setup.pool(), this::stream, setup.options());
        } else {
            ThreadFirstNetty.addHttp(pipeline, setup.pool(), this::answer, setup.options(), MAX_UPLOAD_BYTES);
        }
        if (pipeline.get(Http2FrameCodec.class) == null) {
            pipeline.addBefore(ThreadFirstNetty.HTTP_HANDLER, "websocket", new WebSocketServerProtocolHandler(ECHO));
            pipeline.addLast(ThreadFirstNetty.offload(
                    setup.pool(),
                    TextWebSocketFrame.class,
                    (context, frame) -> context.writeAndFlush(frame.retain()).sync()));
        }
    }

    private FullHttpResponse answer(Channel channel, FullHttpRequest request) throws Exception {
        byte[] body = serve(request.uri(), new ByteBufInputStream(request.content()));
        return new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.wrappedBuffer(body));
    }

    private void stream(StreamingExchange exchange) throws Exception {
        byte[] body = serve(exchange.request().uri(), exchange.body());
        HttpResponse response = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
        HttpUtil.setContentLength(response, body.length);
        exchange.respond(response).write(body);
    }

    /** Netty has no access log of its own, so applications log from their handlers. */
    private byte[] serve(String target, InputStream body) throws Exception {
        try {
            return setup.application().handle(target, body);
        } finally {
            accessLog.add(target);
        }
    }

    @Override
    public void stop() throws Exception {
        if (!loops.isShuttingDown()) {
            boolean drained =
                    ThreadFirstNetty.shutdownGracefully(server, PATIENCE).get();
            loops.shutdownGracefully(0, 5, TimeUnit.SECONDS).get();
            assertThat(drained).as("drained in time").isTrue();
            awaitCount(
                    "unreleased bytes",
                    () -> counted.metric().usedDirectMemory() + counted.metric().usedHeapMemory(),
                    0);
        }
    }

    @Override
    public int port() {
        return ((InetSocketAddress) server.localAddress()).getPort();
    }

    @Override
    public long connectionsOpen() {
        return connections.size();
    }

    @Override
    public List<String> accessLog() {
        return List.copyOf(accessLog);
    }
}
