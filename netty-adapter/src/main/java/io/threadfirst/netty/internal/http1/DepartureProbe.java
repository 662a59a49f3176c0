package io.threadfirst.netty.internal.http1;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpServerCodec;
import java.util.concurrent.TimeUnit;

/**
 * Tells a client that has left from one that has only shut its output, which look the same until something is written.
 * While the answer is not ready, it sends ahead the bytes that every response starts with, one at a time. A client that
 * has left answers one with a reset, so that the next fails and closes the channel.
 */
final class DepartureProbe extends ChannelOutboundHandlerAdapter {
    private static final byte[] START = "HTTP/1.".getBytes(US_ASCII);
    /** The wait before each byte. The first lets a prompt answer go out in one piece, and the rest span a round trip. */
    private static final int[] DELAY_MILLIS = {100, 5, 50, 250, 1_000, 4_000, 15_000};

    private int sentAhead;
    private boolean answering;

    private DepartureProbe() {}

    /** Call it between two responses. */
    static void start(ChannelPipeline pipeline) {
        ChannelHandlerContext encoder = pipeline.context(HttpResponseEncoder.class);
        if (encoder == null) {
            encoder = pipeline.context(HttpServerCodec.class);
        }
        if (encoder != null) {
            pipeline.addBefore(encoder.name(), null, new DepartureProbe());
        }
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        schedule(context);
    }

    private void schedule(ChannelHandlerContext context) {
        if (sentAhead < START.length && context.channel().isActive()) {
            var unused =
                    context.executor().schedule(() -> probe(context), DELAY_MILLIS[sentAhead], TimeUnit.MILLISECONDS);
        }
    }

    private void probe(ChannelHandlerContext context) {
        if (!answering && context.channel().isActive()) {
            context.writeAndFlush(Unpooled.wrappedBuffer(START, sentAhead++, 1))
                    .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
            schedule(context);
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (message instanceof ByteBuf bytes && bytes.isReadable()) {
            answering = true;
            int repeated = Math.min(sentAhead, bytes.readableBytes());
            bytes.skipBytes(repeated);
            sentAhead -= repeated;
        }
        ChannelFuture unused = context.write(message, promise);
    }
}
