package io.threadfirst.jetty;

import io.threadfirst.internal.time.Clock;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.AbstractEndPoint;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an HTTP/1 answer from being lost when it comes before the end of the request's body. Jetty would close the socket,
 * and the unread data would turn that into a reset. This upgrades the connection instead, to one that only discards until
 * the client closes. The request itself ends at once.
 */
final class Http1Lingering extends HttpStream.Wrapper {
    private final Request request;
    private final Clock clock;
    private volatile boolean answered;

    Http1Lingering(Request request, HttpStream stream, Clock clock) {
        super(stream);
        this.request = request;
        this.clock = clock;
    }

    @Override
    public void send(
            MetaData.Request head,
            MetaData.@Nullable Response response,
            boolean last,
            @Nullable ByteBuffer content,
            Callback callback) {
        if (last) {
            answered = true;
        }
        super.send(head, response, last, content, callback);
    }

    @Override
    public void succeeded() {
        lingerIfNeeded();
        super.succeeded();
    }

    @Override
    public void failed(Throwable cause) {
        if (lingerIfNeeded()) {
            // Only this way does Jetty upgrade. The connection ends all the same.
            super.succeeded();
        } else {
            super.failed(cause);
        }
    }

    private boolean lingerIfNeeded() {
        EndPoint endPoint = request.getConnectionMetaData().getConnection().getEndPoint();
        if (!answered
                || !isAtRest(endPoint)
                || request.getAttribute(UPGRADE_CONNECTION_ATTRIBUTE) != null
                || consumeAvailable() == null) {
            return false;
        }
        request.setAttribute(
                UPGRADE_CONNECTION_ATTRIBUTE,
                new Discarder(endPoint, request.getConnectionMetaData().getConnector(), clock));
        return true;
    }

    private static boolean isAtRest(EndPoint endPoint) {
        return endPoint.isOpen()
                && !endPoint.isFillInterested()
                && !(endPoint instanceof AbstractEndPoint writer
                        && writer.getWriteFlusher().isPending());
    }

    private static final class Discarder extends AbstractConnection implements Connection.UpgradeTo {
        private static final int BUFFER_BYTES = 16 * 1024;

        private final DiscardLimit limit;
        private final Callback onReadable =
                Callback.from(Invocable.InvocationType.NON_BLOCKING, this::onFillable, failure -> close());

        Discarder(EndPoint endPoint, Connector connector, Clock clock) {
            super(endPoint, connector.getExecutor());
            this.limit = new DiscardLimit(connector, clock);
        }

        @Override
        public void onUpgradeTo(ByteBuffer unread) {}

        @Override
        public void onOpen() {
            super.onOpen();
            getEndPoint().setIdleTimeout(limit.shorten(getEndPoint().getIdleTimeout()));
            getEndPoint().shutdownOutput();
            getEndPoint().fillInterested(onReadable);
        }

        @Override
        public void onFillable() {
            if (discard() && !limit.isOver()) {
                getEndPoint().fillInterested(onReadable);
            } else {
                close();
            }
        }

        /** Returns whether more may come. */
        private boolean discard() {
            ByteBuffer buffer = BufferUtil.allocate(BUFFER_BYTES);
            try {
                int filled = 1;
                for (int i = 0; i < DiscardLimit.READS_IN_A_TURN && filled > 0; i++) {
                    BufferUtil.clear(buffer);
                    filled = getEndPoint().fill(buffer);
                }
                return filled >= 0;
            } catch (IOException broken) {
                return false;
            }
        }
    }
}
