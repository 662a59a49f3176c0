package io.threadfirst.netty.internal.http2;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.DefaultHttp2GoAwayFrame;
import io.netty.handler.codec.http2.DefaultHttp2PingFrame;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Frame;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2PingFrame;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.netty.internal.channel.ChannelTimer;
import io.threadfirst.netty.internal.channel.Channels;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Ends an HTTP/2 connection without losing an answer. The first GOAWAY refuses no stream, because the codec fails the
 * whole connection on the DATA of one that it has refused. The second follows once the client has acknowledged a PING
 * that was sent after every answer. The socket stays open while the client is talking, since a frame sent to a closed
 * one draws a reset.
 */
final class Http2Farewell extends ChannelInboundHandlerAdapter {
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** For a client that may still be reading its answers. */
    private static final long UNCONFIRMED_QUIET_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Channel socket;
    private final Clock clock;
    private final ChannelTimer timer;
    private final BooleanSupplier allAnswered;
    /** Starts far from the small numbers that the user's own PINGs may carry. */
    private long ping = Long.MIN_VALUE;

    private boolean confirmed;
    private long silenceStartNanos;

    private Http2Farewell(Channel socket, Clock clock, BooleanSupplier allAnswered) {
        this.socket = socket;
        this.clock = clock;
        this.timer = new ChannelTimer(socket, clock);
        this.silenceStartNanos = clock.nanoTime();
        this.allAnswered = allAnswered;
    }

    static Http2Farewell begin(Channel socket, Http2FrameCodec codec, Clock clock, BooleanSupplier allAnswered) {
        Http2Farewell farewell = new Http2Farewell(socket, clock, allAnswered);
        ChannelHandlerContext place = socket.pipeline().context(codec);
        if (place != null) {
            socket.pipeline().addAfter(place.name(), null, farewell).addFirst(new ChannelInboundHandlerAdapter() {
                @Override
                public void channelRead(ChannelHandlerContext context, Object bytes) {
                    farewell.silenceStartNanos = clock.nanoTime();
                    context.fireChannelRead(bytes);
                }
            });
            farewell.timer.schedule(farewell::closeIfSilent, QUIET_NANOS);
            farewell.send(new DefaultHttp2GoAwayFrame(Http2Error.NO_ERROR).setExtraStreamIds(Integer.MAX_VALUE));
        }
        return farewell;
    }

    /** Called each time that no stream is left to answer. */
    void confirm() {
        if (!confirmed) {
            silenceStartNanos = clock.nanoTime();
            send(new DefaultHttp2PingFrame(++ping));
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (!(message instanceof Http2PingFrame pong && pong.ack() && pong.content() == ping)) {
            context.fireChannelRead(message);
        } else if (allAnswered.getAsBoolean()) {
            refuseNewStreams();
        }
    }

    /** Runs after each whole multiple of {@link #QUIET_NANOS} without a read. */
    private void closeIfSilent() {
        long silenceNanos = clock.nanoTime() - silenceStartNanos;
        if (allAnswered.getAsBoolean() && silenceNanos >= (confirmed ? QUIET_NANOS : UNCONFIRMED_QUIET_NANOS)) {
            refuseNewStreams();
            Channels.closeWhenSent(socket);
        } else {
            timer.schedule(this::closeIfSilent, QUIET_NANOS - silenceNanos % QUIET_NANOS);
        }
    }

    private void refuseNewStreams() {
        if (!confirmed) {
            confirmed = true;
            send(new DefaultHttp2GoAwayFrame(Http2Error.NO_ERROR));
        }
    }

    private void send(Http2Frame frame) {
        socket.writeAndFlush(frame).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }
}
