package io.threadfirst.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.netty.BlockingHttpHandler;
import io.threadfirst.netty.ThreadFirstNetty;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** Netty on a thread-first pool, with HTTP/1.1 and cleartext HTTP/2. */
final class NettyExample {
    private NettyExample() {}

    @SuppressWarnings("deprecation") // 4.2 deprecates NioEventLoopGroup, and 4.1 lacks its replacement
    static RunningServer start(ThreadFirstExecutor pool, InetSocketAddress address, Application application) {
        BlockingHttpHandler handler = handler(application);
        EventLoopGroup loops = new NioEventLoopGroup();
        Channel server = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        // For HTTP/1.1 alone, call addHttp right here.
                        channel.pipeline()
                                .addLast(new Http2Detector(
                                        pipeline -> ThreadFirstNetty.addHttp(pipeline, pool, handler, Routes.GATE)));
                    }
                })
                .bind(address)
                .syncUninterruptibly()
                .channel();
        return new RunningServer((InetSocketAddress) server.localAddress(), () -> {
            ThreadFirstNetty.shutdownGracefully(server).get();
            loops.shutdownGracefully(0, 5, TimeUnit.SECONDS).get();
        });
    }

    /** It runs on the pool, so it may block. */
    private static BlockingHttpHandler handler(Application application) {
        return (channel, request) -> {
            QueryStringDecoder target = new QueryStringDecoder(request.uri());
            Reply reply =
                    application.answer(target.rawPath(), target.rawQuery(), new ByteBufInputStream(request.content()));
            FullHttpResponse response = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1,
                    HttpResponseStatus.valueOf(reply.status()),
                    Unpooled.wrappedBuffer(reply.body().getBytes(UTF_8)));
            response.headers().set(HttpHeaderNames.CONTENT_TYPE, reply.contentType());
            return response;
        };
    }
}
