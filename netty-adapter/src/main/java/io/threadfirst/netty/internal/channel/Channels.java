package io.threadfirst.netty.internal.channel;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundInvoker;
import io.netty.channel.socket.DatagramChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.PrematureChannelClosureException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.concurrent.RejectedExecutionException;

/** Closing channels and reporting their failures. */
public final class Channels {
    public static final System.Logger LOG = System.getLogger("io.threadfirst.netty");

    private Channels() {}

    public static void close(ChannelOutboundInvoker channel) {
        channel.close().addListener(closed -> {
            if (!closed.isSuccess()) {
                LOG.log(Level.DEBUG, "a channel failed to close", closed.cause());
            }
        });
    }

    /** Closes once all that was written has been sent; a plain close would drop what the socket has not taken. */
    public static void closeWhenSent(Channel channel) {
        channel.flush();
        ChannelHandlerContext first = channel.pipeline().firstContext();
        if (first == null || channel instanceof DatagramChannel) {
            close(channel);
        } else {
            // Written from the first context, the marker passes no encoder that might frame it.
            first.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        }
    }

    /** Closes without the goodbyes of TLS, HTTP/2 or WebSocket, which wait for the peer; from any thread. */
    public static void abort(Channel channel) {
        if (channel.eventLoop().inEventLoop()) {
            channel.unsafe().close(channel.newPromise());
        } else {
            post(channel, () -> abort(channel));
        }
    }

    /** Passes a failure to the next handler or, if there is none, logs it; quietly if the peer caused it. */
    public static void report(ChannelHandlerContext context, Throwable failure) {
        if (context.pipeline().lastContext() != context) {
            context.fireExceptionCaught(failure);
            return;
        }
        boolean routine = failure instanceof IOException
                || failure instanceof DecoderException
                || failure instanceof PrematureChannelClosureException;
        LOG.log(routine ? Level.DEBUG : Level.WARNING, () -> "failure on " + context.channel(), failure);
    }

    /** Runs a task on the channel's event loop, and returns false if that has shut down. */
    public static boolean post(Channel channel, Runnable task) {
        try {
            channel.eventLoop().execute(task);
            return true;
        } catch (RejectedExecutionException shutDown) {
            return false;
        }
    }
}
