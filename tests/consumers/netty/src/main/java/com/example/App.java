package com.example;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.netty.ThreadFirstNetty;
import java.net.InetSocketAddress;

/** Prints its address, and answers with the name of the handler's thread. */
public final class App {
    private App() {}

    public static void main(String[] args) throws Exception {
        ThreadFirstExecutor pool = ThreadFirstExecutor.builder("consumer").build();
        Channel server = new ServerBootstrap()
                .group(new NioEventLoopGroup())
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        ThreadFirstNetty.addHttp(channel.pipeline(), pool, App::answer);
                    }
                })
                .bind("127.0.0.1", 0)
                .sync()
                .channel();
        System.out.println("http://127.0.0.1:" + ((InetSocketAddress) server.localAddress()).getPort());
    }

    private static FullHttpResponse answer(Channel channel, FullHttpRequest request) {
        return new DefaultFullHttpResponse(
                request.protocolVersion(),
                HttpResponseStatus.OK,
                ByteBufUtil.writeUtf8(channel.alloc(), Thread.currentThread().getName()));
    }
}
