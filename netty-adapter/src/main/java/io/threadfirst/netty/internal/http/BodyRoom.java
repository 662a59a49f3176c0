package io.threadfirst.netty.internal.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.codec.http.HttpContent;
import io.threadfirst.HeldBytes;
import io.threadfirst.netty.internal.channel.Buffers;
import org.jspecify.annotations.Nullable;

/**
 * One body's room in the byte budget. A body that states its length, or is streamed, reserves all that it will need at
 * once. Any other reserves as it grows, since most are far below the aggregator's limit.
 */
final class BodyRoom {
    private static final int FIRST_STEP = 16 * 1024;
    /** Where there is a wait for room, a growing body asks for enough that it seldom has to wait again. */
    private static final int STEP_AFTER_WAIT = 1024 * 1024;

    private final HeldBytes held;
    private final long most;
    private final boolean grows;
    private long reserved;
    private long received;
    private long pinned;
    private @Nullable ByteBuf lastRoot;

    private BodyRoom(HeldBytes held, long most, boolean grows) {
        this.held = held;
        this.most = most;
        this.grows = grows;
    }

    static BodyRoom streamed(HeldBytes held, long bytes) {
        return new BodyRoom(held, bytes, false);
    }

    /** The length is negative if it is not known. */
    static BodyRoom aggregated(HeldBytes held, long length, int limit) {
        return new BodyRoom(held, withSpare(length < 0 ? limit : length), length < 0);
    }

    /** The spare lets a large body keep the slices that it came in, rather than be copied. */
    private static long withSpare(long bytes) {
        return bytes + bytes / 4;
    }

    HeldBytes held() {
        return held;
    }

    long reserved() {
        return reserved;
    }

    long received() {
        return received;
    }

    /** Returns how much more must be reserved before so many more bytes are taken in. */
    long shortfall(int incoming, boolean afterWait) {
        long needed = grows ? Math.min(most, withSpare(received + incoming)) : most;
        if (needed <= reserved) {
            return 0;
        }
        long step = Math.max(2 * reserved, afterWait ? withSpare(STEP_AFTER_WAIT) : FIRST_STEP);
        return Math.min(most, Math.max(needed, step)) - reserved;
    }

    void granted(long bytes) {
        reserved += bytes;
    }

    /** Returns a part for the aggregator to keep: a copy, if the buffer that it is a slice of would not fit. */
    HttpContent keep(HttpContent part, ByteBufAllocator allocator) {
        int size = part.content().readableBytes();
        ByteBuf root = Buffers.root(part.content());
        received += size;
        if (size == 0 || Buffers.same(root, lastRoot)) {
            return part;
        }
        if (root.capacity() <= size || pinned + root.capacity() <= received + reserved / 5) {
            pinned += root.capacity();
            lastRoot = root;
            return part;
        }
        pinned += size;
        HttpContent copy = part.replace(Buffers.compact(part.content(), allocator));
        copy.setDecoderResult(part.decoderResult());
        return copy;
    }

    /** Gives back what a whole body turned out not to need. */
    void trim() {
        if (reserved - pinned >= FIRST_STEP / 4) {
            held.add(pinned - reserved);
            reserved = pinned;
        }
    }
}
