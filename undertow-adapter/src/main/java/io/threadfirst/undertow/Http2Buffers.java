package io.threadfirst.undertow;

import static io.threadfirst.undertow.NonPublicMembers.field;
import static io.threadfirst.undertow.NonPublicMembers.get;

import io.threadfirst.GateTicket;
import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import io.threadfirst.ShedReason;
import io.undertow.protocols.http2.Http2Channel;
import io.undertow.server.protocol.framed.AbstractFramedChannel;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;

/**
 * Room on an HTTP/2 connection for bodies that nobody reads yet. In Undertow one of them uses up the connection's
 * flow-control window and four its read buffers, and then the other uploads starve. Here the connection gets a wide
 * window, and further buffers out of the byte budget.
 *
 * <p>A waiting upload has reserved about what its own window lets in. But the smallest frame pins a whole buffer, so the
 * buffers are counted as they are taken, and the connection pays for those that no reservation covers.
 *
 * <p>A buffer is granted by lowering Undertow's count of those in use. Its limit is final, and reading resumes only at
 * half of that, which waiting bodies could keep it above.
 */
final class Http2Buffers {
    private static final int EXTRA_WINDOW_BYTES = 1 << 30;
    /** Undertow does not enforce windows, so an upload may pin no more than this many times its own. */
    private static final int MOST_WINDOWS = 16;

    private static final Field LIMIT = field(AbstractFramedChannel.class, "maxQueuedBuffers");
    private static final Field SUSPENDED = field(AbstractFramedChannel.class, "receivesSuspendedTooManyBuffers");

    @SuppressWarnings("unchecked")
    private static final AtomicIntegerFieldUpdater<Object> IN_USE =
            get(field(AbstractFramedChannel.class, "outstandingBuffersUpdater"), null, AtomicIntegerFieldUpdater.class);

    private final Http2Channel channel;
    private final HeldBytes held;
    private final RequestGate gate;
    private final int limit;
    private final long bufferSize;
    private final long window;

    private final Set<Upload> waiting = new LinkedHashSet<>();
    private int uploads;
    private long reservedBytes;
    private int granted;
    private long chargedBytes;
    private boolean widened;

    Http2Buffers(Http2Channel channel, RequestGate gate) {
        this.channel = channel;
        this.held = gate.holdBytes();
        this.gate = gate;
        this.limit = get(LIMIT, channel, Integer.class);
        this.bufferSize = channel.getBufferPool().getBufferSize();
        this.window = channel.getInitialReceiveWindowSize();
    }

    /** One request's body, from its head to the end of its exchange. */
    final class Upload {
        private final GateTicket ticket;
        private long reserved;

        private Upload(GateTicket ticket, long reserved) {
            this.ticket = ticket;
            this.reserved = reserved;
        }

        /** Moves what the body has pinned to the connection's charge, before the request gives back its reservation. */
        void stopWaiting() {
            synchronized (Http2Buffers.this) {
                waiting.remove(this);
                reservedBytes -= reserved;
                reserved = 0;
                settle();
            }
        }

        void end() {
            synchronized (Http2Buffers.this) {
                uploads--;
                stopWaiting();
            }
        }
    }

    /** Returns what to reserve for a body of this length, or -1. Its frames share their buffers with those of others. */
    long reservationFor(long length) {
        long bytes = length < 0 ? window : Math.min(length, window);
        return bytes + bytes / 2;
    }

    /** Adds an upload whose request has reserved these bytes, and is about to be offered. */
    Upload add(GateTicket ticket, long reserved) {
        Upload upload = new Upload(ticket, reserved);
        boolean first;
        synchronized (this) {
            waiting.add(upload);
            uploads++;
            reservedBytes += reserved;
            first = !widened;
            widened = true;
        }
        if (first) {
            widenWindow();
        }
        return upload;
    }

    private void widenWindow() {
        try {
            channel.sendUpdateWindowSize(0, EXTRA_WINDOW_BYTES);
        } catch (IOException broken) {
            IoUtils.safeClose(channel);
        }
    }

    /**
     * Sees to it that the next read has a buffer, if need be by shedding the uploads that have waited longest. When none
     * is left, Undertow stops reading until the running ones catch up.
     */
    void makeRoomForRead() {
        while (limit > 0 && IN_USE.get(channel) >= limit && !grantBuffer()) {
            Upload oldest = pollOldest();
            if (oldest == null) {
                return;
            }
            oldest.ticket.shed(ShedReason.MEMORY);
        }
    }

    private synchronized boolean grantBuffer() {
        long bytes = (granted + 1) * bufferSize;
        long more = Math.max(0, bytes - reservedBytes - chargedBytes);
        // Once suspended, the count must reach the half way mark by Undertow's own steps.
        if (get(SUSPENDED, channel, Boolean.class)
                || bytes / MOST_WINDOWS > uploads * window
                || (more > 0 && !charge(more))) {
            return false;
        }
        granted++;
        IN_USE.decrementAndGet(channel);
        return true;
    }

    /** The budget lets a lone share grow without end, since it takes that for one request. */
    private boolean charge(long bytes) {
        if (chargedBytes + bytes > gate.maxBufferedBytes() / 2 || !held.tryAdd(bytes)) {
            return false;
        }
        chargedBytes += bytes;
        return true;
    }

    private synchronized @Nullable Upload pollOldest() {
        Iterator<Upload> uploadsByAge = waiting.iterator();
        if (!uploadsByAge.hasNext()) {
            return null;
        }
        Upload oldest = uploadsByAge.next();
        uploadsByAge.remove();
        return oldest;
    }

    /** Takes back the buffers that are no longer in use, and corrects the charge. */
    private void settle() {
        while (granted > 0) {
            int inUse = IN_USE.get(channel);
            int spare = Math.min(granted, limit / 2 - inUse);
            if (spare <= 0) {
                break;
            }
            if (IN_USE.compareAndSet(channel, inUse, inUse + spare)) {
                granted -= spare;
            }
        }
        // After the last upload nothing would settle again.
        long due = uploads == 0 ? 0 : Math.max(0, granted * bufferSize - reservedBytes);
        if (due != chargedBytes) {
            held.add(due - chargedBytes);
            chargedBytes = due;
        }
    }

    void close() {
        held.close();
    }
}
