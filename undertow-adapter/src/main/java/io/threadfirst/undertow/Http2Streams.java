package io.threadfirst.undertow;

import static io.threadfirst.undertow.NonPublicMembers.field;
import static io.threadfirst.undertow.NonPublicMembers.get;

import io.undertow.protocols.http2.Http2Channel;
import io.undertow.protocols.http2.Http2StreamSinkChannel;
import io.undertow.protocols.http2.Http2StreamSourceChannel;
import io.undertow.server.protocol.http2.Http2ServerConnection;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;
import org.xnio.conduits.ConduitStreamSinkChannel;

/** The parts of an HTTP/2 stream, which Undertow calls a server connection. */
final class Http2Streams {
    private static final Field CHANNEL = field(Http2ServerConnection.class, "channel");
    private static final Field REQUEST = field(Http2ServerConnection.class, "requestChannel");
    private static final Field RESPONSE = field(Http2ServerConnection.class, "responseChannel");
    private static final Field SINK = field(Http2ServerConnection.class, "conduitStreamSinkChannel");

    private Http2Streams() {}

    static Http2Channel connectionOf(Http2ServerConnection stream) {
        return get(CHANNEL, stream, Http2Channel.class);
    }

    /** Returns null for a stream that was pushed, or that began as an HTTP/1 request. */
    static @Nullable Http2StreamSourceChannel requestOf(Http2ServerConnection stream) {
        return (Http2StreamSourceChannel) get(REQUEST, stream);
    }

    static Http2StreamSinkChannel responseOf(Http2ServerConnection stream) {
        return get(RESPONSE, stream, Http2StreamSinkChannel.class);
    }

    /**
     * Returns the one place where the end of a stream shows before anything is written. When a client resets a stream or
     * closes its connection, Undertow closes this sink and calls its write listener, but tells the exchange nothing. The
     * public way to the sink would commit the response.
     */
    static ConduitStreamSinkChannel sinkOf(Http2ServerConnection stream) {
        return get(SINK, stream, ConduitStreamSinkChannel.class);
    }
}
