package io.threadfirst.netty.internal.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import io.threadfirst.internal.time.Clock;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a socket open after its peer has shut its output. By default Netty closes it then, which an inline handler does
 * not mind, since it has answered by that time. Whoever allows it must close the socket in Netty's stead.
 */
public final class HalfClosure extends ChannelInboundHandlerAdapter {
    private static final int MAX_SECONDS = 30;

    private final Runnable onInputEnd;

    private HalfClosure(Runnable onInputEnd) {
        this.onInputEnd = onInputEnd;
    }

    /**
     * Returns false if it was allowed already, or the channel has no halves.
     *
     * @param onInputEnd runs after the event has been fired, which a handler on its way may have swallowed
     */
    public static boolean allow(Channel channel, Runnable onInputEnd) {
        boolean allowed = channel instanceof DuplexChannel
                && channel.isOpen()
                && Boolean.FALSE.equals(channel.config().getOption(ChannelOption.ALLOW_HALF_CLOSURE))
                && channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        if (allowed) {
            channel.pipeline().addFirst(new HalfClosure(onInputEnd));
        }
        return allowed;
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        context.fireUserEventTriggered(event);
        if (event instanceof ChannelInputShutdownEvent && !context.isRemoved()) {
            onInputEnd.run();
        }
    }

    /** Closes a half-closed socket after a while, since its peer may have left and a handler be waiting to hear so. */
    public static void limit(Channel channel, Clock clock) {
        new ChannelTimer(channel, clock)
                .schedule(() -> Channels.closeWhenSent(channel), TimeUnit.SECONDS.toNanos(MAX_SECONDS));
    }

    /** Undoes an {@link #allow} that returned true. */
    public static void forbid(Channel channel) {
        if (channel.isOpen()) {
            channel.pipeline().remove(HalfClosure.class);
            channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, false);
            if (((DuplexChannel) channel).isInputShutdown()) {
                Channels.post(channel, () -> Channels.closeWhenSent(channel));
            }
        }
    }
}
