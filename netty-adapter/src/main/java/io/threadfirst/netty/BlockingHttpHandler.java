package io.threadfirst.netty;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;

/** Answers whole HTTP requests. It runs on the pool, for many channels at once, and may block. */
@FunctionalInterface
public interface BlockingHttpHandler {

    /**
     * Answers one request.
     *
     * @param channel the connection or HTTP/2 stream, for its addresses, attributes and allocator; do not write to it
     * @param request released after the call, so retain any part of it that the response uses
     * @return the response, which the adapter releases; {@code Content-Length} and keep-alive are set for you, and
     *     an answer to {@code HEAD} loses its body
     * @throws Exception to have it logged and answered with 500
     */
    FullHttpResponse handle(Channel channel, FullHttpRequest request) throws Exception;
}
