package io.threadfirst.netty.internal.channel;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.nio.AbstractNioChannel;

/** Measures what a socket takes: the bytes that reach the head of its pipeline, less those that still wait there. */
public final class SocketOutflow implements Outflow {
    private final Channel socket;
    private final Counter counter;
    private long sent;

    public SocketOutflow(Channel socket) {
        this.socket = socket;
        Counter existing = socket.pipeline().get(Counter.class);
        counter = existing == null ? new Counter() : existing;
        if (existing == null && socket.isOpen()) {
            socket.pipeline().addFirst(counter);
        }
        sent = total();
    }

    @Override
    public long poll() {
        // The selector speaks up only once a third of the send buffer is free, which can take a slow reader minutes.
        if (socket.isActive() && socket.unsafe() instanceof AbstractNioChannel.NioUnsafe nio) {
            nio.forceFlush();
        }
        long before = sent;
        sent = Math.max(before, total());
        return sent - before;
    }

    private long total() {
        ChannelOutboundBuffer waiting = socket.unsafe().outboundBuffer();
        return waiting == null ? sent : counter.written - waiting.totalPendingWriteBytes() + waiting.currentProgress();
    }

    @Override
    public void cut() {
        Channels.abort(socket);
    }

    private static final class Counter extends ChannelOutboundHandlerAdapter {
        long written;

        @Override
        public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
            // A FileRegion counts neither here nor as waiting, so only its progress shows.
            if (message instanceof ByteBuf bytes) {
                written += bytes.readableBytes();
            }
            ChannelFuture unused = context.write(message, promise);
        }
    }
}
