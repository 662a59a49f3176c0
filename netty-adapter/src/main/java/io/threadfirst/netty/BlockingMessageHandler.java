package io.threadfirst.netty;

import io.netty.channel.ChannelHandlerContext;

/**
 * Handles a channel's messages on the pool, and may block. Calls for one channel never overlap, and each sees what the
 * one before did.
 *
 * @param <T> the type of message
 */
@FunctionalInterface
public interface BlockingMessageHandler<T> {

    /**
     * Handles one message. Messages that arrived before the channel closed are still handled.
     *
     * @param context for writing replies or passing messages on
     * @param message released after the call, so retain it to keep it or to write it back
     * @throws Exception to have it passed to the next handler's {@code exceptionCaught}
     */
    void handle(ChannelHandlerContext context, T message) throws Exception;
}
