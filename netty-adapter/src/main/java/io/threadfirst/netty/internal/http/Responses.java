package io.threadfirst.netty.internal.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.threadfirst.RequestGate;
import io.threadfirst.ShedResponse;

/** The adapter's own responses, and the framing of all whole ones. */
public final class Responses {
    private Responses() {}

    public static FullHttpResponse shed(HttpRequest request, RequestGate gate) {
        ShedResponse shed = gate.shedResponse(request.headers().get(HttpHeaderNames.ORIGIN));
        FullHttpResponse response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(shed.status()), Unpooled.wrappedBuffer(shed.body()));
        shed.headers().forEach(response.headers()::set);
        return framed(request, response);
    }

    static FullHttpResponse plain(HttpResponseStatus status) {
        FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.EMPTY_BUFFER);
        HttpUtil.setContentLength(response, 0);
        return response;
    }

    /** Returns the answer to a request that did not arrive whole and sound. */
    static FullHttpResponse unusable(HttpRequest request, RequestGate gate) {
        Throwable cause = request.decoderResult().cause();
        if (!(cause instanceof AbandonedBody abandoned)) {
            return malformed(cause);
        }
        FullHttpResponse response = shed(request, gate);
        HttpUtil.setKeepAlive(response, !abandoned.clientStalled());
        return response;
    }

    static FullHttpResponse malformed(Throwable cause) {
        HttpResponseStatus status = HttpResponseStatus.BAD_REQUEST;
        if (cause instanceof TooLongHttpLineException) {
            status = HttpResponseStatus.REQUEST_URI_TOO_LONG;
        } else if (cause instanceof TooLongHttpHeaderException) {
            status = HttpResponseStatus.REQUEST_HEADER_FIELDS_TOO_LARGE;
        }
        return plain(status);
    }

    /** A client would go on waiting after an interim response. */
    static void checkFinal(HttpResponse response) {
        if (response.status().codeClass() == HttpStatusClass.INFORMATIONAL) {
            throw new IllegalArgumentException("status (" + response.status() + ") must be 200 or above");
        }
    }

    public static boolean neverHasBody(HttpResponse response) {
        return response.status().equals(HttpResponseStatus.NO_CONTENT)
                || response.status().equals(HttpResponseStatus.NOT_MODIFIED);
    }

    /** What follows the head of such a response is the tunnel's, so it states no length. */
    public static boolean opensTunnel(HttpMethod method, HttpResponse response) {
        return HttpMethod.CONNECT.equals(method) && response.status().codeClass() == HttpStatusClass.SUCCESS;
    }

    static boolean hasBody(HttpRequest request, HttpResponse response) {
        return !HttpMethod.HEAD.equals(request.method()) && !neverHasBody(response);
    }

    /** Makes a response say truly where it ends, and drops a body that it may not have. */
    public static FullHttpResponse framed(HttpRequest request, FullHttpResponse response) {
        HttpHeaders headers = response.headers();
        if (opensTunnel(request.method(), response)) {
            headers.remove(HttpHeaderNames.CONTENT_LENGTH).remove(HttpHeaderNames.TRANSFER_ENCODING);
            return response;
        }
        int length = response.content().readableBytes();
        boolean hasBody = hasBody(request, response);
        if (hasBody
                && !response.trailingHeaders().isEmpty()
                && !request.protocolVersion().equals(HttpVersion.HTTP_1_0)) {
            HttpUtil.setTransferEncodingChunked(response, true);
            return response;
        }
        headers.remove(HttpHeaderNames.TRANSFER_ENCODING);
        // The answer to HEAD may give the length of a body that the handler did not make.
        if (hasBody || (length > 0 && !neverHasBody(response))) {
            headers.setInt(HttpHeaderNames.CONTENT_LENGTH, length);
        }
        if (hasBody || length == 0) {
            return response;
        }
        FullHttpResponse bare = response.replace(Unpooled.EMPTY_BUFFER);
        response.release();
        return bare;
    }

    public static void send(ChannelHandlerContext context, LastHttpContent last) {
        ChannelFuture unused = write(context, last);
    }

    static ChannelFuture write(ChannelHandlerContext context, LastHttpContent last) {
        return context.writeAndFlush(last).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }
}
