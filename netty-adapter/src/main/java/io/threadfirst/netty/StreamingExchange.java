package io.threadfirst.netty;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.threadfirst.GateOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;

/** One request and its response. It is valid during the handler's call, for one thread at a time. */
public interface StreamingExchange {

    /** Returns the connection or HTTP/2 stream, for its addresses and attributes. Do not write to it. */
    Channel channel();

    /** Returns the request's line and headers. */
    HttpRequest request();

    /** Returns the request's body. The first read sends {@code 100 Continue} if the client expects it. */
    InputStream body();

    /**
     * Starts the response. Nothing is sent until the stream is flushed, 32 KiB are written or the handler returns.
     * Writes block while the client is behind.
     *
     * @param response the status and headers; the content of a {@link FullHttpResponse} starts the body, and is released
     * @return the stream for the response's body, which need not be closed
     * @throws IllegalStateException if called twice
     */
    OutputStream respond(HttpResponse response) throws IOException;

    /**
     * Sets how long the client may send or take nothing before a read or write throws {@link SocketTimeoutException} and
     * the channel is closed. The default is {@link GateOptions#withClientTimeout the gate's}, whose rule for slow clients
     * still applies while other requests wait.
     */
    void setTimeout(Duration timeout);
}
