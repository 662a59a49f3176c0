package io.threadfirst.netty.internal.http;

import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.util.Iterator;
import java.util.Map;

/** What a request's head tells. */
final class Requests {
    /** A header's entry and its two strings, without their text. */
    private static final int BYTES_A_HEADER = 128;

    private Requests() {}

    /** Returns -1 if only the body's end will tell. */
    static long bodyLength(HttpRequest request) {
        return HttpUtil.isTransferEncodingChunked(request) ? -1 : HttpUtil.getContentLength(request, 0L);
    }

    /** Its client may be withholding the body, which a streaming handler would wait for. An aggregator answers 417 too. */
    static boolean hasUnknownExpectation(HttpRequest request) {
        return !(request instanceof HttpContent)
                && request.headers().contains(HttpHeaderNames.EXPECT)
                && !request.protocolVersion().equals(HttpVersion.HTTP_1_0)
                && !HttpUtil.is100ContinueExpected(request);
    }

    /** Returns about how much of the heap the head takes. */
    static long headBytes(HttpRequest request) {
        long bytes = request.uri().length();
        Iterator<Map.Entry<CharSequence, CharSequence>> headers =
                request.headers().iteratorCharSequence();
        while (headers.hasNext()) {
            Map.Entry<CharSequence, CharSequence> header = headers.next();
            bytes += BYTES_A_HEADER
                    + header.getKey().length()
                    + header.getValue().length();
        }
        return bytes;
    }
}
