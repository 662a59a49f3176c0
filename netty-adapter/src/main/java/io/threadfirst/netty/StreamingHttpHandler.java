package io.threadfirst.netty;

/** Answers HTTP requests whose bodies are streams. It runs on the pool, for many channels at once, and may block. */
@FunctionalInterface
public interface StreamingHttpHandler {

    /**
     * Answers one request. The response ends when this returns, and what is left of the request body is discarded.
     *
     * @throws Exception to have it logged and answered with 500; if part of the response has been sent, the connection
     *     or HTTP/2 stream is closed instead
     */
    void handle(StreamingExchange exchange) throws Exception;
}
