package io.threadfirst.jetty;

import io.threadfirst.GateTicket;
import io.threadfirst.HeldBytes;
import io.threadfirst.ShedReason;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.eclipse.jetty.http2.FlowControlStrategy;
import org.eclipse.jetty.http2.HTTP2Session;
import org.eclipse.jetty.http2.HTTP2Stream;
import org.eclipse.jetty.http2.api.Session;
import org.eclipse.jetty.http2.api.Stream;
import org.eclipse.jetty.http2.frames.WindowUpdateFrame;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Charges one connection's unread uploads to the byte budget, and keeps those that wait from starving those that run.
 * It wraps the connection's flow control, which hears of each frame as it arrives and as it is read.
 *
 * <p>Unread data counts against the connection's window, which two waiting streams fill at Jetty's default size. While
 * nobody wants to read, that is welcome: the client pauses. Once somebody does, the window that the waiting streams have
 * used is given back early, and the byte budget takes over as their bound.
 */
final class Http2Uploads implements FlowControlStrategy {
    private static final String UPLOAD = Upload.class.getName();

    private final FlowControlStrategy jetty;
    private final PinnedBuffers buffers;
    private final Set<Upload> charged = new HashSet<>();
    /** Uploads of which nothing has been read, and whose bytes are all within the budget. */
    private final Set<Upload> parked = new HashSet<>();
    /** How much of the connection's window the parked uploads have used, and not given back. */
    private long withheld;

    private int readers;
    private boolean unseenReaders;

    Http2Uploads(FlowControlStrategy jetty, int inputBufferSize) {
        this.jetty = jetty;
        this.buffers = new PinnedBuffers(inputBufferSize);
    }

    /** Data can come before the gate has seen the request, so whichever is first makes the record. */
    Upload of(Stream stream) {
        if (stream.getAttribute(UPLOAD) instanceof Upload known) {
            return known;
        }
        synchronized (this) {
            if (stream.getAttribute(UPLOAD) instanceof Upload known) {
                return known;
            }
            Upload upload = new Upload((HTTP2Stream) stream);
            stream.setAttribute(UPLOAD, upload);
            return upload;
        }
    }

    /** Tunnels, and handlers outside the gate, read without telling. */
    void expectUnseenReaders(HTTP2Session session) {
        synchronized (this) {
            unseenReaders = true;
        }
        makeRoom(session);
    }

    private void makeRoom(HTTP2Session session) {
        int credit;
        synchronized (this) {
            if ((readers == 0 && !unseenReaders) || withheld <= session.getInitialSessionRecvWindow() / 8) {
                return;
            }
            credit = (int) withheld;
            withheld = 0;
            parked.forEach(Upload::creditAll);
        }
        jetty.onDataConsumed(session, null, credit);
    }

    @Override
    public void onDataReceived(Session session, @Nullable Stream stream, int length) {
        jetty.onDataReceived(session, stream, length);
        if (stream != null && length > 0) {
            of(stream).received(length);
        }
    }

    @Override
    public void onDataConsumed(Session session, @Nullable Stream stream, int length) {
        int credited =
                stream != null && stream.getAttribute(UPLOAD) instanceof Upload upload ? upload.consumed(length) : 0;
        jetty.onDataConsumed(session, stream, length - credited);
    }

    @Override
    public void onStreamCreated(Stream stream) {
        jetty.onStreamCreated(stream);
    }

    @Override
    public void onStreamDestroyed(Stream stream) {
        jetty.onStreamDestroyed(stream);
    }

    @Override
    public void updateInitialStreamWindow(Session session, int initialStreamWindow, boolean local) {
        jetty.updateInitialStreamWindow(session, initialStreamWindow, local);
    }

    @Override
    public void onWindowUpdate(Session session, Stream stream, WindowUpdateFrame frame) {
        jetty.onWindowUpdate(session, stream, frame);
    }

    @Override
    public void windowUpdate(Session session, Stream stream, WindowUpdateFrame frame) {
        jetty.windowUpdate(session, stream, frame);
    }

    @Override
    public void onDataSending(Stream stream, int length) {
        jetty.onDataSending(stream, length);
    }

    @Override
    public void onDataSent(Stream stream, int length) {
        jetty.onDataSent(stream, length);
    }

    @Override
    public String toString() {
        return jetty.toString();
    }

    /** One stream's unread data. The connection's lock guards it. */
    final class Upload {
        final HTTP2Stream stream;

        private final PinnedBuffers.Holder pinned = buffers.new Holder();
        /** Null until the gate has seen the request, and after its end. */
        private @Nullable GateTicket ticket;

        private int unread;
        /** The part of {@link #unread} that the connection's window has been given back for. */
        private int credited;
        /** The stream's own window gets those bytes back only when reading begins. */
        private int owedToStream;

        private boolean reading;
        private boolean fits = true;

        private Upload(HTTP2Stream stream) {
            this.stream = stream;
        }

        /** Starts charging, and returns whether what has come so far fits. If later data does not, the ticket is shed. */
        boolean charge(HeldBytes share, GateTicket request) {
            synchronized (Http2Uploads.this) {
                ticket = request;
                if (!pinned.chargeTo(share)) {
                    return false;
                }
                charged.add(this);
                parked.add(this);
                withheld += unread;
            }
            makeRoom(stream.getSession());
            return true;
        }

        private void received(int length) {
            GateTicket overflowing = null;
            synchronized (Http2Uploads.this) {
                fits = pinned.received(
                        length,
                        stream.getSession().getEndPoint().getConnection().getBytesIn());
                if (parked.contains(this)) {
                    if (fits) {
                        withheld += length;
                    } else {
                        unpark();
                        overflowing = ticket;
                    }
                }
                unread += length;
            }
            if (overflowing != null) {
                // If it has started, it goes on, within the connection's window.
                overflowing.shed(ShedReason.MEMORY);
            }
            makeRoom(stream.getSession());
        }

        private void creditAll() {
            owedToStream += unread - credited;
            credited = unread;
        }

        /** Returns how many of the bytes the connection's window has had back already. */
        private int consumed(int length) {
            int early;
            int owed;
            synchronized (Http2Uploads.this) {
                unpark();
                pinned.consumed(length);
                unread -= Math.min(length, unread);
                early = Math.min(length, credited);
                credited -= early;
                owed = owedToStream;
                owedToStream = 0;
                if (stream.isRemotelyClosed()) {
                    stopReading();
                }
            }
            if (owed > 0 && !stream.isRemotelyClosed() && !stream.isReset()) {
                stream.updateRecvWindow(owed);
                stream.getSession().frames(stream, List.of(new WindowUpdateFrame(stream.getId(), owed)), Callback.NOOP);
            }
            return early;
        }

        /** Notes that a read is waiting for this upload's data. */
        void wanted() {
            synchronized (Http2Uploads.this) {
                if (reading || ticket == null || stream.isRemotelyClosed()) {
                    return;
                }
                unpark();
                reading = true;
                readers++;
            }
            makeRoom(stream.getSession());
        }

        /**
         * Returns whether it is the connection's window that keeps this upload's client from sending. If so, siblings have
         * begun to read and then paused, and what they hold within the budget is given back too.
         */
        boolean relieveIfStarved() {
            if (stream.getSession().getRecvWindow() > 0) {
                return false;
            }
            int credit = 0;
            synchronized (Http2Uploads.this) {
                for (Upload sibling : charged) {
                    if (sibling.fits) {
                        credit += sibling.unread - sibling.credited;
                        sibling.creditAll();
                    }
                }
                withheld = 0;
            }
            jetty.onDataConsumed(stream.getSession(), null, credit);
            return true;
        }

        void end() {
            synchronized (Http2Uploads.this) {
                unpark();
                stopReading();
                charged.remove(this);
                pinned.close();
                ticket = null;
            }
        }

        private void unpark() {
            if (parked.remove(this)) {
                withheld -= unread - credited;
            }
        }

        private void stopReading() {
            if (reading) {
                reading = false;
                readers--;
            }
        }
    }
}
