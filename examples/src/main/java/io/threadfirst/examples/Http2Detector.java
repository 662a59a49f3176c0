package io.threadfirst.examples;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Lets one cleartext Netty port speak both protocols, by adding the HTTP/2 codec if the client opens with its preface. */
public final class Http2Detector extends ByteToMessageDecoder {
    /** "PRI", which starts no HTTP/1.1 request. */
    private static final int TELLING_BYTES = 3;

    private final Consumer<ChannelPipeline> addTheRest;

    /** Creates a handler for one connection, which calls {@code addTheRest} once it knows the protocol. */
    public Http2Detector(Consumer<ChannelPipeline> addTheRest) {
        this.addTheRest = addTheRest;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (in.readableBytes() >= TELLING_BYTES) {
            if (ByteBufUtil.equals(in, in.readerIndex(), Http2CodecUtil.connectionPrefaceBuf(), 0, TELLING_BYTES)) {
                context.pipeline().addLast(Http2FrameCodecBuilder.forServer().build());
            }
            addTheRest.accept(context.pipeline());
            context.pipeline().remove(this);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        // A client that resets its connection before saying anything is not worth a stack trace.
        if (!(failure instanceof IOException)) {
            context.fireExceptionCaught(failure);
        }
        context.close().addListener(ChannelFutureListener.FIRE_EXCEPTION_ON_FAILURE);
    }
}
