package io.threadfirst.netty.internal.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ServerChannel;
import io.netty.util.Attribute;
import io.netty.util.AttributeKey;
import java.util.Objects;

/**
 * Stops a channel from reading while any of its queues is full. Turning auto-read off is not enough, because decoders
 * and aggregators then call {@code read()} themselves; so for as long as the pause lasts, this sits at the head of the
 * pipeline and holds those calls back.
 */
public final class ReadValve extends ChannelOutboundHandlerAdapter {
    private static final AttributeKey<ReadValve> KEY = AttributeKey.valueOf(ReadValve.class, "valve");
    private static final AttributeKey<Integer> PAUSED_STREAMS = AttributeKey.valueOf(ReadValve.class, "pausedStreams");

    private final ChannelGauges gauges;
    private final boolean wasAutoRead;
    private int fullQueues;
    private boolean readWanted;

    private ReadValve(ChannelGauges gauges, boolean wasAutoRead) {
        this.gauges = gauges;
        this.wasAutoRead = wasAutoRead;
    }

    public static void pause(Channel channel, ChannelGauges gauges) {
        ReadValve valve = channel.attr(KEY).get();
        if (valve == null) {
            valve = new ReadValve(gauges, channel.config().isAutoRead());
            channel.attr(KEY).set(valve);
            gauges.addPaused(1);
            countInParent(channel, 1);
            if (channel.isOpen()) {
                channel.pipeline().addFirst(valve);
                channel.config().setAutoRead(false);
            }
        }
        valve.fullQueues++;
    }

    /** Undoes one {@link #pause}. An HTTP/2 stream delivers its buffered frames before this returns. */
    public static void resume(Channel channel) {
        ReadValve valve = channel.attr(KEY).get();
        if (--valve.fullQueues > 0) {
            return;
        }
        channel.attr(KEY).set(null);
        valve.gauges.addPaused(-1);
        countInParent(channel, -1);
        if (!channel.isOpen()) {
            return;
        }
        channel.pipeline().remove(valve);
        if (valve.wasAutoRead && !channel.config().isAutoRead()) {
            channel.config().setAutoRead(true);
        } else if (valve.readWanted) {
            channel.read();
        }
    }

    public static boolean hasPausedStreams(Channel socket) {
        return socket.attr(PAUSED_STREAMS).get() != null;
    }

    private static void countInParent(Channel channel, int change) {
        Channel parent = channel.parent();
        if (parent != null && !(parent instanceof ServerChannel)) {
            Attribute<Integer> paused = parent.attr(PAUSED_STREAMS);
            int count = Objects.requireNonNullElse(paused.get(), 0) + change;
            paused.set(count == 0 ? null : count);
        }
    }

    @Override
    public void read(ChannelHandlerContext context) {
        readWanted = true;
    }
}
