package io.threadfirst.netty.internal.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import io.netty.util.ReferenceCountUtil;
import io.threadfirst.internal.time.Clock;
import java.util.concurrent.TimeUnit;

/**
 * Makes a socket's close wait for a peer that may still be sending. Bytes that reach a closed socket draw a reset, which
 * discards the answers that the peer has not read. So the close only ends the output, and the input is thrown away
 * until the peer closes or falls silent. It sits at the head, where TLS and WebSocket have said their goodbyes.
 */
public final class LingeringClose extends ChannelDuplexHandler {
    private static final int MAX_SECONDS = 30;

    private final DuplexChannel socket;
    private final Clock clock;
    private final int quietSeconds;
    private boolean closing;
    private int seconds;
    private int lastHeard;

    private LingeringClose(DuplexChannel socket, Clock clock, int quietSeconds) {
        this.socket = socket;
        this.clock = clock;
        this.quietSeconds = quietSeconds;
    }

    /** Applies to the channel's next close, whichever handler asks for it. */
    public static void arrange(Channel channel, Clock clock, boolean midMessage) {
        if (channel instanceof DuplexChannel socket
                && socket.isActive()
                && socket.pipeline().get(LingeringClose.class) == null) {
            socket.pipeline().addFirst(new LingeringClose(socket, clock, midMessage ? 5 : 1));
        }
    }

    /** As {@link Channels#closeWhenSent}, for a peer that does not expect the close. */
    public static void closeWhenSent(Channel channel, Clock clock) {
        arrange(channel, clock, false);
        Channels.closeWhenSent(channel);
    }

    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
        socket.closeFuture().addListener(closed -> promise.trySuccess());
        if (!socket.isActive() || socket.isInputShutdown()) {
            Channels.close(context);
        } else if (!closing) {
            closing = true;
            new ChannelTimer(socket, clock).scheduleWithFixedDelay(() -> tick(context), TimeUnit.SECONDS.toNanos(1));
            socket.shutdownOutput().addListener(shut -> {
                if (!shut.isSuccess()) {
                    Channels.close(context);
                }
            });
            context.read();
        }
    }

    private void tick(ChannelHandlerContext context) {
        if (++seconds - lastHeard >= quietSeconds || seconds >= MAX_SECONDS) {
            Channels.close(context);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (closing) {
            lastHeard = seconds + 1;
            ReferenceCountUtil.release(message);
        } else {
            context.fireChannelRead(message);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (closing) {
            context.read();
        } else {
            context.fireChannelReadComplete();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (closing && event instanceof ChannelInputShutdownEvent) {
            Channels.close(context);
        } else {
            context.fireUserEventTriggered(event);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        if (closing) {
            Channels.close(context);
        } else {
            context.fireExceptionCaught(failure);
        }
    }
}
