package io.threadfirst.undertow;

import static io.threadfirst.undertow.NonPublicMembers.field;
import static io.threadfirst.undertow.NonPublicMembers.fieldIfAny;
import static io.threadfirst.undertow.NonPublicMembers.get;

import io.undertow.protocols.http2.Http2Channel;
import io.undertow.protocols.http2.Http2StreamSinkChannel;
import io.undertow.protocols.http2.Http2StreamSourceChannel;
import io.undertow.server.protocol.framed.AbstractFramedChannel;
import io.undertow.server.protocol.http2.Http2ServerConnection;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;

/**
 * Keeps the resets that the gate brings about from ending their connection. Undertow closes one that has had 200 resets
 * in 30 seconds, in either direction. That guard stays on for all others.
 */
final class Http2Resets {
    /** Ours, and one from Undertow for each step of ending the exchange that then fails. */
    private static final int RESETS_FOR_A_CUT = 4;

    private static final Field RECEIVED = field(Http2Channel.class, "receivedRstFramesPerWindow");
    private static final @Nullable Field SENT = fieldIfAny(Http2Channel.class, "sentRstFramesPerWindow");
    private static final Field STREAMS = field(Http2Channel.class, "currentStreams");
    private static final @Nullable Field EXPECTS_LATE_FRAMES =
            fieldIfAny(NonPublicMembers.type(Http2Channel.class.getName() + "$StreamHolder"), "sent");
    private static final Field IS_RESET = field(Http2StreamSinkChannel.class, "reset");
    private static final Field AWAITING_WINDOW = field(AbstractFramedChannel.class, "heldFrames");

    private Http2Resets() {}

    /** Uncounts the reset with which a client has stopped sending a shed request. Call it on the I/O thread. */
    static void excuse(Http2ServerConnection stream) {
        Http2Channel channel = Http2Streams.connectionOf(stream);
        NonPublicMembers.set(RECEIVED, channel, Math.max(0, get(RECEIVED, channel, Integer.class) - 1));
    }

    /** Readies the connection for {@link #cut}, and for Undertow's own resets after it. Call it on the I/O thread. */
    static void expectCut(Http2ServerConnection stream) {
        Http2Channel channel = Http2Streams.connectionOf(stream);
        if (SENT != null) {
            NonPublicMembers.set(SENT, channel, get(SENT, channel, Integer.class) - RESETS_FOR_A_CUT);
        }
        // Without this, data that was already on its way is an error of the whole connection.
        Object entry = get(STREAMS, channel, Map.class).get(idOf(stream));
        if (entry != null && EXPECTS_LATE_FRAMES != null) {
            NonPublicMembers.set(EXPECTS_LATE_FRAMES, entry, true);
        }
        Http2StreamSourceChannel request = Http2Streams.requestOf(stream);
        if (request != null) {
            request.setIgnoreForceClose(true);
        }
    }

    static void cut(Http2ServerConnection stream) {
        Http2Streams.connectionOf(stream).sendRstStream(idOf(stream), Http2Channel.ERROR_CANCEL);
        dropUnsent(stream);
    }

    static boolean isReset(Http2ServerConnection stream) {
        return get(IS_RESET, Http2Streams.responseOf(stream), Boolean.class);
    }

    /**
     * Frees a reset stream's frame, and wakes its writer, if the frame awaits a window that will never open. One that
     * awaits only the socket may be half written, and must stay.
     */
    static void dropUnsent(Http2ServerConnection stream) {
        Http2Channel channel = Http2Streams.connectionOf(stream);
        Http2StreamSinkChannel response = Http2Streams.responseOf(stream);
        // The lock under which Undertow writes to the connection.
        synchronized (channel) {
            if (get(AWAITING_WINDOW, channel, Collection.class).remove(response)) {
                IoUtils.safeClose(response);
            }
        }
    }

    private static int idOf(Http2ServerConnection stream) {
        return Http2Streams.responseOf(stream).getStreamId();
    }
}
