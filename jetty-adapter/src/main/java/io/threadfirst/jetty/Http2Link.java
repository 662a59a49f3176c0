package io.threadfirst.jetty;

import io.threadfirst.GateConnection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.http2.ErrorCode;
import org.eclipse.jetty.http2.HTTP2Connection;
import org.eclipse.jetty.http2.HTTP2Session;
import org.eclipse.jetty.http2.HTTP2Stream;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.thread.Invocable;
import org.jspecify.annotations.Nullable;

/** What a gate knows of one HTTP/2 connection, and its way to the streams beneath the requests. */
final class Http2Link implements Connection.Listener {
    final GateConnection limits;

    private final StartedGate gate;
    private final HTTP2Session session;
    private final int maxStreams;
    /** Null, like the next, if the application replaced the hook after the start. */
    private final @Nullable Http2Uploads uploads;

    private final @Nullable Http2FloodGuard guard;
    private final Map<GatedRequest, Demand> demands = new ConcurrentHashMap<>();
    private final Http2Writes writes = new Http2Writes();
    private volatile boolean closed;
    private int discarding;

    private Http2Link(StartedGate gate, HTTP2Connection connection) {
        this.gate = gate;
        this.session = connection.getSession();
        this.maxStreams = session.getMaxRemoteStreams();
        this.limits = gate.admission.connection(maxStreams < 0 ? Integer.MAX_VALUE : maxStreams);
        this.uploads = session.getFlowControlStrategy() instanceof Http2Uploads ours ? ours : null;
        this.guard = Http2Hooks.guardOf(connection);
        if (uploads != null && !gate.outermost) {
            uploads.expectUnseenReaders(session);
        }
    }

    static @Nullable Http2Link of(StartedGate gate, ConnectionMetaData metaData) {
        if (metaData.getAttribute(gate.linkAttribute) instanceof Http2Link known) {
            return known;
        }
        if (!(metaData.getConnection() instanceof HTTP2Connection connection)) {
            return null;
        }
        synchronized (connection) {
            if (metaData.getAttribute(gate.linkAttribute) instanceof Http2Link known) {
                return known;
            }
            Http2Link link = new Http2Link(gate, connection);
            metaData.setAttribute(gate.linkAttribute, link);
            connection.addEventListener(link);
            if (!connection.getEndPoint().isOpen()) {
                link.onClosed(connection);
            }
            return link;
        }
    }

    /** Returns the record of a request's body, or null if it has none. */
    Http2Uploads.@Nullable Upload uploadOf(Request request) {
        if (uploads == null) {
            return null;
        }
        if (request.getMethod().equals("CONNECT")) {
            uploads.expectUnseenReaders(session);
            return null;
        }
        HTTP2Stream stream = session.getStream(streamId(request));
        return stream == null || (stream.isRemotelyClosed() && request.getLength() <= 0) ? null : uploads.of(stream);
    }

    /** Keeps the end of a stream that the client has not finished from counting as a flood. */
    void excuse(Http2Uploads.Upload upload) {
        if (!upload.stream.isRemotelyClosed() || upload.stream.isReset()) {
            excuse(upload.stream);
        }
    }

    private void excuse(HTTP2Stream stream) {
        if (guard != null) {
            guard.excuse(stream.getId(), stream.getRecvWindow());
        }
    }

    /** Fails the request's reads and writes, and resets its stream. */
    void cut(Request request, String reason) {
        HTTP2Stream stream = session.getStream(streamId(request));
        if (stream != null) {
            excuse(stream);
            session.onStreamFailure(stream.getId(), ErrorCode.CANCEL_STREAM_ERROR.code, reason);
        }
    }

    /**
     * Counts the streams that have their answer while their body is discarded. A client opens another as soon as it has
     * sent the last frame, but Jetty counts the stream until that frame is read, and would refuse the new one.
     */
    synchronized void countDiscarding(int change) {
        discarding += change;
        if (maxStreams > 0) {
            session.setMaxRemoteStreams(
                    (int) Math.min(Integer.MAX_VALUE, (long) maxStreams + Math.min(discarding, maxStreams)));
        }
    }

    Response guard(Request request, Response response) {
        return JettyVersion.AT_LEAST_12_0_25 ? response : writes.guard(request, response);
    }

    boolean isClosed() {
        return closed;
    }

    /** A connection that closes drops the callbacks that it has queued, which would leave their readers waiting for ever. */
    void demand(GatedRequest request, Runnable onAvailable) {
        Demand demand = new Demand(request, onAvailable);
        if (demands.putIfAbsent(request, demand) != null) {
            throw new IllegalArgumentException("demand pending");
        }
        try {
            request.getWrapped().demand(demand);
        } catch (RuntimeException refused) {
            demands.remove(request, demand);
            throw refused;
        }
        if (closed) {
            wake(demand);
        }
    }

    void forgetDemand(GatedRequest ended) {
        demands.remove(ended);
    }

    @Override
    public void onOpened(Connection connection) {}

    @Override
    public void onClosed(Connection connection) {
        closed = true;
        writes.connectionClosed();
        demands.values().forEach(this::wake);
    }

    private void wake(Demand demand) {
        if (demand.getInvocationType() == Invocable.InvocationType.NON_BLOCKING) {
            gate.runBriefly(demand);
        } else {
            gate.runAside(demand);
        }
    }

    private static int streamId(Request request) {
        return Integer.parseInt(Request.unWrap(request).getId());
    }

    /** Runs once, whether Jetty or the close gets to it first. */
    private final class Demand implements Invocable.Task {
        private final GatedRequest request;
        private final Runnable onAvailable;

        Demand(GatedRequest request, Runnable onAvailable) {
            this.request = request;
            this.onAvailable = onAvailable;
        }

        @Override
        public void run() {
            if (demands.remove(request, this)) {
                onAvailable.run();
            }
        }

        @Override
        public InvocationType getInvocationType() {
            return Invocable.getInvocationType(onAvailable);
        }
    }
}
