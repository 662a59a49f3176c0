package io.threadfirst.netty;

import static io.netty.handler.codec.http.HttpResponseStatus.OK;
import static io.netty.handler.codec.http.HttpVersion.HTTP_1_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerUpgradeHandler;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import io.netty.handler.codec.http2.CleartextHttp2ServerUpgradeHandler;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2ServerUpgradeCodec;
import io.netty.handler.codec.string.StringDecoder;
import io.netty.handler.codec.string.StringEncoder;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.ApplicationProtocolNegotiationHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.util.concurrent.EventExecutorGroup;
import io.threadfirst.ThreadFirstExecutor;
import java.io.OutputStream;
import java.util.function.Function;

/** The code of docs/netty.md. */
@SuppressWarnings("FutureReturnValueIgnored") // as Netty code is usually written
final class DocSnippets {
    private DocSnippets() {}

    static Channel start(EventLoopGroup loops, ThreadFirstExecutor pool) throws InterruptedException {
        BlockingHttpHandler handler = (channel, request) ->
                new DefaultFullHttpResponse(HTTP_1_1, OK, Unpooled.copiedBuffer("Hello\n", UTF_8));

        Channel server = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        ThreadFirstNetty.addHttp(channel.pipeline(), pool, handler);
                    }
                })
                .bind(8080)
                .sync()
                .channel();
        return server;
    }

    static void streaming(ChannelPipeline pipeline, ThreadFirstExecutor pool) {
        ThreadFirstNetty.addStreamingHttp(pipeline, pool, exchange -> {
            OutputStream out = exchange.respond(new DefaultHttpResponse(HTTP_1_1, OK));
            exchange.body().transferTo(out);
        });
    }

    static void alpn(ChannelPipeline pipeline, SslContext tls, ThreadFirstExecutor pool, BlockingHttpHandler handler) {
        pipeline.addLast(tls.newHandler(pipeline.channel().alloc()));
        pipeline.addLast(new ApplicationProtocolNegotiationHandler(ApplicationProtocolNames.HTTP_1_1) {
            @Override
            protected void configurePipeline(ChannelHandlerContext context, String protocol) {
                if (protocol.equals(ApplicationProtocolNames.HTTP_2)) {
                    pipeline.addLast(Http2FrameCodecBuilder.forServer().build());
                }
                ThreadFirstNetty.addHttp(pipeline, pool, handler);
            }
        });
    }

    static void cleartext(ChannelPipeline pipeline, ThreadFirstExecutor pool, BlockingHttpHandler handler) {
        HttpServerCodec http1 = new HttpServerCodec();
        Http2FrameCodec http2 = Http2FrameCodecBuilder.forServer().build();
        ChannelHandler streams = new Http2MultiplexHandler(new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel stream) {
                ThreadFirstNetty.addHttp(stream.pipeline(), pool, handler);
            }
        });
        HttpServerUpgradeHandler upgrade = new HttpServerUpgradeHandler(
                http1,
                protocol -> "h2c".contentEquals(protocol) ? new Http2ServerUpgradeCodec(http2, streams) : null,
                65_536);
        pipeline.addLast(new CleartextHttp2ServerUpgradeHandler(http1, upgrade, new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                pipeline.addAfter(pipeline.context(this).name(), "http2", http2).addAfter("http2", null, streams);
            }
        }));
        ThreadFirstNetty.addHttp(pipeline, pool, handler);
    }

    static void webSocket(ChannelPipeline pipeline, ThreadFirstExecutor pool, BlockingHttpHandler handler) {
        pipeline.addLast(new HttpServerCodec(), new WebSocketServerProtocolHandler("/chat"));
        ThreadFirstNetty.addHttp(pipeline, pool, handler);
        pipeline.addLast(ThreadFirstNetty.offload(
                pool, TextWebSocketFrame.class, (context, frame) -> context.writeAndFlush(frame.retain())));
    }

    static void lines(ChannelPipeline pipeline, ThreadFirstExecutor pool, Function<String, String> database) {
        pipeline.addLast(new LineBasedFrameDecoder(8192), new StringDecoder(UTF_8), new StringEncoder(UTF_8));
        pipeline.addLast(ThreadFirstNetty.offload(
                pool, String.class, (context, line) -> context.writeAndFlush(database.apply(line) + "\n")));
    }

    static EventExecutorGroup group(ThreadFirstExecutor pool) {
        EventExecutorGroup group = ThreadFirstNetty.group(pool); // was: new DefaultEventExecutorGroup(200)
        return group;
    }

    static void stop(Channel server, EventLoopGroup loops, ThreadFirstExecutor pool) throws InterruptedException {
        ThreadFirstNetty.shutdownGracefully(server).sync();
        loops.shutdownGracefully().sync();
        pool.close();
    }
}
