package io.threadfirst.netty.internal.http2;

import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.flush.FlushConsolidationHandler;

/** Workers answer one by one; this sends the answers that are ready together in one system call. */
final class Http2Flushes extends FlushConsolidationHandler {
    Http2Flushes() {
        super(DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES, true);
    }

    /**
     * Netty's version flushes as the channel turns unwritable, which can be between a frame's header and its payload. The
     * channel is then writable again, and the codec writes other frames into the gap. The flush is due shortly anyway.
     */
    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        context.fireChannelWritabilityChanged();
    }
}
