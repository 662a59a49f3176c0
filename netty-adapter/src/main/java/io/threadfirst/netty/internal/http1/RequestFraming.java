package io.threadfirst.netty.internal.http1;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderResult;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpMessageDecoderResult;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.util.List;
import java.util.Map;

/**
 * Finds the requests whose end a proxy might place elsewhere than we do, so that nothing after one is served (RFC 9112,
 * section 6.1). Recent versions of Netty refuse them; this does it for the older ones.
 */
final class RequestFraming {
    private static final int SHORTEST_LENGTH_HEADER = "Content-Length:0".length();
    private static final boolean NETTY_HIDES_LENGTH = nettyHidesLength();

    private RequestFraming() {}

    /** The adapter's own decoder. */
    static final class StrictDecoder extends HttpRequestDecoder {
        @Override
        protected void handleTransferEncodingChunkedWithContentLength(HttpMessage message) {
            throw new IllegalArgumentException("a request has both Content-Length and Transfer-Encoding");
        }
    }

    /** Marks a request as malformed if its Transfer-Encoding does not say where it ends. */
    static void check(HttpRequest request) {
        if (request.decoderResult().isFailure() || !request.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)) {
            return;
        }
        List<String> lines = request.headers().getAll(HttpHeaderNames.TRANSFER_ENCODING);
        String codings = lines.get(lines.size() - 1);
        String last = codings.substring(codings.lastIndexOf(',') + 1).strip();
        if (!request.protocolVersion().equals(HttpVersion.HTTP_1_1)
                || !HttpHeaderValues.CHUNKED.contentEqualsIgnoreCase(last)) {
            request.setDecoderResult(DecoderResult.failure(
                    new IllegalArgumentException("Transfer-Encoding needs HTTP/1.1, and must end in chunked")));
        }
    }

    /**
     * Returns whether the user's decoder may have dropped a chunked request's Content-Length. The only trace is that the
     * headers took more bytes than those that are left. Much white space looks the same, so this is no ground to refuse.
     */
    static boolean mayHaveHadLength(HttpRequest request, boolean strictDecoder) {
        if (!NETTY_HIDES_LENGTH
                || strictDecoder
                || !HttpUtil.isTransferEncodingChunked(request)
                || !(request.decoderResult() instanceof HttpMessageDecoderResult sizes)) {
            return false;
        }
        int unexplained = sizes.headerSize();
        for (Map.Entry<String, String> header : request.headers()) {
            unexplained -= header.getKey().length() + 1 + header.getValue().length();
        }
        return unexplained >= SHORTEST_LENGTH_HEADER;
    }

    private static boolean nettyHidesLength() {
        EmbeddedChannel trial = new EmbeddedChannel(new HttpRequestDecoder());
        trial.writeInbound(Unpooled.copiedBuffer(
                "POST / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", US_ASCII));
        boolean hides = trial.inboundMessages().peek() instanceof HttpRequest request
                && request.decoderResult().isSuccess()
                && HttpUtil.isKeepAlive(request);
        trial.finishAndReleaseAll();
        return hides;
    }
}
