package io.threadfirst.netty.internal.http2;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2StreamFrameToHttpObjectCodec;
import io.threadfirst.RequestGate;
import io.threadfirst.netty.internal.channel.Channels;
import io.threadfirst.netty.internal.connection.Connection;
import java.util.function.Consumer;

/** Completes the pipelines of an HTTP/2 socket and of its streams. */
public final class Http2Pipeline {
    private static final ChannelHandler CONVERTER = new Http2StreamFrameToHttpObjectCodec(true);

    private Http2Pipeline() {}

    /** Gives each of a socket's streams a pipeline of its own, and ends the socket's with a handler of the given name. */
    public static void multiplex(ChannelPipeline pipeline, String lastName, Consumer<ChannelPipeline> initStream) {
        pipeline.addLast("threadfirst-multiplexer", new Http2MultiplexHandler(new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel stream) {
                initStream.accept(stream.pipeline());
            }
        }));
        pipeline.addLast(lastName, new ChannelInboundHandlerAdapter() {
            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
                Channels.report(context, failure);
            }
        });
    }

    /** Adds what a stream needs ahead of its handlers: a converter, if it has none, and the guard. */
    public static void prepareStream(
            ChannelPipeline pipeline, Connection connection, RequestGate gate, Runnable beforeBody) {
        ChannelHandlerContext own = pipeline.context(Http2StreamFrameToHttpObjectCodec.class);
        String converter = own == null ? "threadfirst-converter" : own.name();
        if (own == null) {
            pipeline.addLast(converter, CONVERTER);
        }
        pipeline.addAfter(converter, "threadfirst-guard", new Http2StreamGuard(connection, gate, beforeBody));
    }
}
