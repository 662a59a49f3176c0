package io.threadfirst.jetty;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.eclipse.jetty.http2.ErrorCode;
import org.eclipse.jetty.http2.frames.DataFrame;
import org.eclipse.jetty.http2.frames.PingFrame;
import org.eclipse.jetty.http2.frames.ResetFrame;
import org.jspecify.annotations.Nullable;

/**
 * Wraps one connection's rate control. That closes the connection after 128 suspicious events in a second, and counts
 * the server's own resets among them, with each DATA frame that was already on its way. When the gate ends a stream,
 * neither is the client's doing, so its resets and one window of data are excused. Everything else counts as before.
 */
final class Http2FloodGuard {
    private static final int STREAMS_REMEMBERED = 1024;
    private static final int SMALL_FRAME_BYTES = 1024;

    private final Predicate<Object> jetty;
    private final Map<Integer, Excuse> excuses = new LinkedHashMap<>();
    private volatile @Nullable Runnable onPingReply;

    private static final class Excuse {
        /** The server's own, and that of a client which stops sending when it has its answer. */
        int resets = 2;

        long dataBytes;
    }

    Http2FloodGuard(Predicate<Object> jetty) {
        this.jetty = jetty;
    }

    /** The stream must have no handler that would run on, or a client could use this to pile them up. */
    synchronized void excuse(int streamId, int window) {
        if (excuses.size() >= STREAMS_REMEMBERED) {
            excuses.remove(excuses.keySet().iterator().next());
        }
        excuses.computeIfAbsent(streamId, id -> new Excuse()).dataBytes = window;
    }

    /** Excuses the data of the streams that GOAWAY turns down, and tells of replies to a PING. */
    void goingAway(Runnable onPingReply) {
        this.onPingReply = onPingReply;
    }

    /** Returns false if the connection must be closed. */
    boolean onEvent(Object event) {
        Runnable listener = onPingReply;
        if (listener != null && event instanceof PingFrame ping && ping.isReply()) {
            listener.run();
        }
        return isExcused(event) || jetty.test(event);
    }

    private synchronized boolean isExcused(Object event) {
        if (event instanceof DataFrame data) {
            return (data.remaining() > 0 || data.isEndStream())
                    && spend(data.getStreamId(), Math.max(1, data.remaining()));
        }
        if (!(event instanceof ResetFrame reset)) {
            return false;
        }
        // Some versions of Jetty answer each late frame with a reset, and count that instead.
        if (reset.getError() == ErrorCode.STREAM_CLOSED_ERROR.code) {
            return spend(reset.getStreamId(), SMALL_FRAME_BYTES);
        }
        Excuse excuse = excuses.get(reset.getStreamId());
        if (excuse == null || excuse.resets == 0) {
            return false;
        }
        excuse.resets--;
        return true;
    }

    private boolean spend(int streamId, int bytes) {
        Excuse excuse = excuses.get(streamId);
        if (excuse == null || excuse.dataBytes < 0) {
            return onPingReply != null;
        }
        excuse.dataBytes -= bytes;
        return true;
    }
}
