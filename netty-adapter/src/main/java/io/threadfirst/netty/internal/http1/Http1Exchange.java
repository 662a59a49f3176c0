package io.threadfirst.netty.internal.http1;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.netty.internal.http.Responses;
import java.util.concurrent.TimeUnit;

/** How far one request and its response have come, and whether the connection can carry another after them. */
final class Http1Exchange {
    /** A client that shuts its output does so along with its request, not this far into the response. */
    private static final long HALF_CLOSE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Clock clock;
    private final HttpVersion version;
    private final HttpMethod method;
    private final boolean clientKeepsAlive;
    private boolean keepAlive;
    private boolean hasExpectation;
    private boolean received;
    private boolean malformed;
    private boolean responding;
    private long streamingSince;
    private boolean answered;

    Http1Exchange(HttpRequest request, boolean endInDoubt, Clock clock) {
        this.clock = clock;
        version = request.protocolVersion();
        method = request.method();
        clientKeepsAlive = HttpUtil.isKeepAlive(request);
        keepAlive = clientKeepsAlive && !endInDoubt;
        hasExpectation = request.headers().contains(HttpHeaderNames.EXPECT);
    }

    void received(boolean wellFormed) {
        received = true;
        malformed = !wellFormed;
        keepAlive &= wellFormed;
    }

    void bodyInvited() {
        hasExpectation = false;
    }

    /** Decides whether the connection is kept, and says so in the response. */
    void respond(HttpResponse response, boolean lastOnConnection) {
        responding = true;
        if (!(response instanceof LastHttpContent)) {
            streamingSince = clock.nanoTime();
        }
        // A client whose expectation was not met may or may not send the body, so the next byte could be either.
        boolean bodyInDoubt = hasExpectation && !received;
        keepAlive &= isDelimited(response) && !bodyInDoubt && !lastOnConnection && HttpUtil.isKeepAlive(response);
        if (!keepAlive) {
            response.headers().set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
        } else if (!version.isKeepAliveDefault()) {
            response.headers().set(HttpHeaderNames.CONNECTION, HttpHeaderValues.KEEP_ALIVE);
        }
    }

    private boolean isDelimited(HttpResponse response) {
        return response.headers().contains(HttpHeaderNames.CONTENT_LENGTH)
                || HttpMethod.HEAD.equals(method)
                || HttpUtil.isTransferEncodingChunked(response)
                || Responses.neverHasBody(response)
                || (Responses.opensTunnel(method, response)
                        && response instanceof FullHttpResponse whole
                        && !whole.content().isReadable());
    }

    void answered() {
        answered = true;
    }

    boolean isReceived() {
        return received;
    }

    boolean isResponding() {
        return responding;
    }

    boolean isAnswered() {
        return answered;
    }

    boolean keepsAlive() {
        return keepAlive;
    }

    /** Returns whether the client has said that nothing follows what we have read. */
    boolean isClientDone() {
        return !clientKeepsAlive && received && !malformed;
    }

    boolean isWellIntoStreaming() {
        return responding && !answered && clock.nanoTime() - streamingSince > HALF_CLOSE_NANOS;
    }
}
