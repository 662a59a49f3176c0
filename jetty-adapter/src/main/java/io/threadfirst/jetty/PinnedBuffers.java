package io.threadfirst.jetty;

import io.threadfirst.HeldBytes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out the memory that one HTTP/2 connection's unread frames pin. However small a frame is, it keeps the whole buffer
 * that it was read into, and the frames of many streams may share one. Each buffer is charged to one stream that has a
 * frame in it. The caller does the locking.
 */
final class PinnedBuffers {
    /** The default buffer pool rounds sizes up to a multiple of this. */
    private static final int BUFFER_STEP = 4096;
    /** Jetty 12.1 reads on into a buffer that is in use, until less than this is left of it. */
    private static final int LEAST_SPACE = 1500;
    /** The budget lets a lone request have whatever it asks for, and with tiny frames that has no bound. */
    private static final long MOST_FOR_A_STREAM =
            Math.max(4 << 20, Runtime.getRuntime().maxMemory() / 16);

    private final int bufferBytes;
    private long currentId = -1;
    /** The frames in the latest buffer. The first pays for it. */
    private List<Frames> current = List.of();

    private boolean currentFits;

    PinnedBuffers(int inputBufferSize) {
        this.bufferBytes = (inputBufferSize + BUFFER_STEP - 1) / BUFFER_STEP * BUFFER_STEP;
    }

    /** What one stream has unread in one buffer. */
    private static final class Frames {
        final Holder holder;
        final List<Frames> buffer;
        int bytes;

        Frames(Holder holder, List<Frames> buffer) {
            this.holder = holder;
            this.buffer = buffer;
        }
    }

    /** One stream's frames, oldest first. */
    final class Holder {
        private final Deque<Frames> unread = new ArrayDeque<>(2);
        private @Nullable HeldBytes share;
        private long charged;

        /** Moves the charges so far to a share of the budget, and returns whether they fit. */
        boolean chargeTo(HeldBytes held) {
            long sofar = charged;
            charged = 0;
            share = held;
            return sofar == 0 || charge(sofar);
        }

        /**
         * Counts a frame, and returns whether it fits in the budget.
         *
         * @param bytesIn how much the connection has read, which tells one buffer from the next
         */
        boolean received(int length, long bytesIn) {
            long id = JettyVersion.AT_LEAST_12_1 ? bytesIn / (bufferBytes - LEAST_SPACE) : bytesIn;
            if (id != currentId) {
                currentId = id;
                current = new ArrayList<>(2);
            }
            if (current.isEmpty()) {
                currentFits = charge(bufferBytes);
            }
            Frames last = unread.peekLast();
            if (last == null || last.buffer != current) {
                last = new Frames(this, current);
                current.add(last);
                unread.add(last);
            }
            last.bytes += length;
            return currentFits;
        }

        private boolean charge(long bytes) {
            if (share != null && charged + bytes <= MOST_FOR_A_STREAM && share.tryAdd(bytes)) {
                charged += bytes;
                return true;
            }
            count(bytes);
            return share == null;
        }

        private void count(long bytes) {
            charged += bytes;
            if (share != null) {
                share.add(bytes);
            }
        }

        void consumed(int length) {
            int left = length;
            while (left > 0 && !unread.isEmpty()) {
                Frames first = unread.element();
                int taken = Math.min(left, first.bytes);
                left -= taken;
                first.bytes -= taken;
                if (first.bytes == 0) {
                    release(unread.remove());
                }
            }
        }

        private void release(Frames frames) {
            boolean paid = frames.buffer.get(0) == frames;
            frames.buffer.remove(frames);
            if (paid) {
                if (!frames.buffer.isEmpty()) {
                    frames.buffer.get(0).holder.count(bufferBytes);
                }
                count(-bufferBytes);
            }
        }

        void close() {
            consumed(Integer.MAX_VALUE);
            if (share != null) {
                share.close();
            }
        }
    }
}
