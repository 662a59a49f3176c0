package io.threadfirst;

import io.threadfirst.internal.settings.Check;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The HTTP answer to a shed request. It is data rather than code because it is written from I/O threads. Instances are
 * immutable.
 *
 * <pre>{@code
 * ShedResponse.defaults().withStatus(429).withBody("application/json", "{\"error\":\"busy\"}")
 * }</pre>
 */
public final class ShedResponse {
    private static final Check CHECK = new Check("ShedResponse");
    private static final Pattern HEADER_NAME = Pattern.compile("[-!#$%&'*+.^_`|~0-9A-Za-z]+");
    private static final Pattern HEADER_VALUE = Pattern.compile("[ -~]+");
    private static final Set<String> FRAMING_HEADERS = Set.of(
            "content-length", "transfer-encoding", "connection", "keep-alive", "proxy-connection", "upgrade", "te");
    private static final ShedResponse DEFAULTS = new ShedResponse(503, Map.of(), new byte[0])
            .withRetryAfter(Duration.ofSeconds(1))
            .withHeader("Cache-Control", "no-store")
            .withBody("text/plain; charset=utf-8", "The server is busy. Please try again.\n");

    private final int status;
    private final Map<String, String> headers;
    private final byte[] body;

    private ShedResponse(int status, Map<String, String> headers, byte[] body) {
        this.status = status;
        this.headers = headers;
        this.body = body;
    }

    /** Returns 503 with {@code Retry-After: 1}, {@code Cache-Control: no-store} and one line of text. */
    public static ShedResponse defaults() {
        return DEFAULTS;
    }

    /** Returns a copy with another status, from 400 to 599. */
    public ShedResponse withStatus(int status) {
        return new ShedResponse(CHECK.between("status", status, 400, 599), headers, body);
    }

    /** Returns a copy with another {@code Retry-After}, rounded up to whole seconds. */
    public ShedResponse withRetryAfter(Duration retryAfter) {
        long nanos = CHECK.notNegative("retryAfter", retryAfter);
        return withHeader("Retry-After", Long.toString(-Math.floorDiv(-nanos, 1_000_000_000L)));
    }

    /** Returns a copy with another body, which is sent as UTF-8. */
    public ShedResponse withBody(String contentType, String text) {
        byte[] bytes = CHECK.notNull("body", text).getBytes(StandardCharsets.UTF_8);
        return new ShedResponse(status, withHeader("Content-Type", contentType).headers, bytes);
    }

    /** Returns a copy with a header added or replaced. The value must be printable ASCII. */
    public ShedResponse withHeader(String name, String value) {
        checkHeaderName(CHECK, "header name", name);
        if (FRAMING_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
            throw CHECK.failure("header name", Check.quote(name), "is for the server to set");
        }
        String trimmed = CHECK.oneLine(name, value).strip();
        if (!HEADER_VALUE.matcher(trimmed).matches()) {
            throw CHECK.failure(name, Check.quote(value), "must be printable ASCII");
        }
        Map<String, String> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        copy.putAll(headers);
        copy.put(name, trimmed);
        return new ShedResponse(status, Collections.unmodifiableMap(copy), body);
    }

    /**
     * Returns a copy with the CORS headers that let one origin's pages read it, and its headers. {@link
     * GateOptions#withAllowedOrigins} does this for each request's origin.
     *
     * @param origin as the browser sent it, or {@code *}
     * @param credentials whether that holds for requests with cookies too
     */
    public ShedResponse readableFrom(String origin, boolean credentials) {
        ShedResponse readable = withHeader("Access-Control-Allow-Origin", origin)
                .withHeader("Access-Control-Expose-Headers", String.join(", ", headers.keySet()))
                .withHeader("Vary", headers.containsKey("Vary") ? headers.get("Vary") + ", Origin" : "Origin");
        return credentials ? readable.withHeader("Access-Control-Allow-Credentials", "true") : readable;
    }

    static String checkHeaderName(Check check, String setting, String name) {
        if (!HEADER_NAME.matcher(check.notNull(setting, name)).matches()) {
            throw check.failure(setting, Check.quote(name), "is not an HTTP token");
        }
        return name;
    }

    /** Returns the status code. */
    public int status() {
        return status;
    }

    /** Returns the headers, without {@code Content-Length}. */
    public Map<String, String> headers() {
        return headers;
    }

    /** Returns a new read-only view of the body. */
    public ByteBuffer body() {
        return ByteBuffer.wrap(body).asReadOnlyBuffer();
    }
}
