package io.threadfirst.netty.internal.http2;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2FrameStream;
import io.netty.handler.codec.http2.Http2WindowUpdateFrame;
import io.threadfirst.netty.internal.channel.Buffers;
import io.threadfirst.netty.internal.channel.ReadValve;
import java.util.Map;
import java.util.WeakHashMap;

/** Sees, between the codec and the multiplexer, the frames that do not reach their streams at once or at all. */
final class Http2Inflow extends ChannelInboundHandlerAdapter {
    private final Map<Http2FrameStream, Long> windowUpdates = new WeakHashMap<>(2);
    private long dataFrames;

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        dataFrames += message instanceof Http2DataFrame ? 1 : 0;
        if (message instanceof Http2DataFrame data && ReadValve.hasPausedStreams(context.channel())) {
            // The multiplexer keeps a paused stream's frames, and each would pin a read that is mostly its siblings'.
            context.fireChannelRead(new DefaultHttp2DataFrame(
                            Buffers.compact(data.content(), context.alloc()), data.isEndStream(), data.padding())
                    .stream(data.stream()));
            return;
        }
        if (message instanceof Http2WindowUpdateFrame update) {
            windowUpdates.computeIfPresent(update.stream(), (stream, count) -> count + 1);
        }
        context.fireChannelRead(message);
    }

    long dataFrames() {
        return dataFrames;
    }

    /** Returns how often the client has widened a stream's window since this was first asked. */
    long windowUpdates(Http2FrameStream stream) {
        return windowUpdates.computeIfAbsent(stream, first -> 0L);
    }
}
