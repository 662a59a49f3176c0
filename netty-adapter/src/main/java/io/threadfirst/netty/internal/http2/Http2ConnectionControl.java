package io.threadfirst.netty.internal.http2;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http2.DefaultHttp2WindowUpdateFrame;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.netty.internal.channel.Channels;
import io.threadfirst.netty.internal.channel.Outflow;
import io.threadfirst.netty.internal.connection.Connection;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The connection's side of HTTP/2: its stream limit, its window and its farewell. */
public final class Http2ConnectionControl implements Connection.Streams {
    /** The limit for a codec that advertises none. */
    public static final int DEFAULT_LIMIT = 1_000;

    private static final int CONNECTION_WINDOW = 1 << 30;

    private final Channel socket;
    private final Http2FrameCodec codec;
    private final Http2Inflow inflow = new Http2Inflow();
    private final Clock clock;
    private final ResetAllowance resets;
    private @Nullable Http2Farewell farewell;

    private Http2ConnectionControl(Channel socket, Http2FrameCodec codec, Clock clock) {
        this.socket = socket;
        this.codec = codec;
        this.clock = clock;
        this.resets = new ResetAllowance(clock);
    }

    /** Called for a connection's first stream. */
    public static Http2ConnectionControl prepare(Channel socket, Clock clock) {
        ChannelPipeline pipeline = socket.pipeline();
        ChannelHandlerContext codec = pipeline.context(Http2FrameCodec.class);
        if (pipeline.get(FlushConsolidationHandler.class) == null) {
            pipeline.addBefore(codec.name(), "threadfirst-flushes", new Http2Flushes());
        }
        Http2ConnectionControl control = new Http2ConnectionControl(socket, (Http2FrameCodec) codec.handler(), clock);
        pipeline.addAfter(codec.name(), "threadfirst-inflow", control.inflow);
        Channels.post(socket, control::widenWindow);
        return control;
    }

    /**
     * By default the connection's window is no larger than a stream's, so one paused upload would starve the rest. The
     * streams' own windows still bound what is buffered.
     */
    private void widenWindow() {
        Http2Connection connection = codec.connection();
        int missing = CONNECTION_WINDOW
                - connection.local().flowController().initialWindowSize(connection.connectionStream());
        if (missing > 0) {
            socket.writeAndFlush(new DefaultHttp2WindowUpdateFrame(missing))
                    .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
        }
    }

    @Override
    public int limit() {
        int advertised = codec.connection().remote().maxActiveStreams();
        return advertised == Integer.MAX_VALUE ? DEFAULT_LIMIT : advertised;
    }

    @Override
    public int openCount() {
        return codec.connection().remote().numActiveStreams();
    }

    @Override
    public int window() {
        return codec.connection().local().flowController().initialWindowSize();
    }

    @Override
    public Outflow outflow(Channel stream) {
        return new StreamOutflow((Http2StreamChannel) stream, codec.connection(), inflow);
    }

    Http2EarlyAnswer earlyAnswer(Runnable onSent) {
        return new Http2EarlyAnswer(resets, inflow, clock, onSent);
    }

    @Override
    public void goAway(BooleanSupplier allAnswered) {
        farewell = Http2Farewell.begin(socket, codec, clock, allAnswered);
    }

    @Override
    public void drained() {
        if (farewell != null) {
            farewell.confirm();
        }
    }
}
