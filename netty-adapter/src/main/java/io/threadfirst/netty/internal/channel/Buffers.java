package io.threadfirst.netty.internal.channel;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufHolder;
import org.jspecify.annotations.Nullable;

/** What messages take in memory. A decoder hands out slices, and each keeps the whole of a read's buffer alive. */
public final class Buffers {
    private Buffers() {}

    /** Returns the buffer whose memory a slice or a wrapper uses. */
    public static ByteBuf root(ByteBuf buffer) {
        ByteBuf root = buffer;
        for (ByteBuf inner; (inner = root.unwrap()) != null; ) {
            root = inner;
        }
        return root;
    }

    @SuppressWarnings("ReferenceEquality") // equals would compare their bytes
    public static boolean same(@Nullable ByteBuf root, @Nullable ByteBuf other) {
        return root != null && root == other;
    }

    /** Returns null for a message that has no buffer. */
    static @Nullable ByteBuf rootOf(Object message) {
        if (message instanceof ByteBuf buffer) {
            return root(buffer);
        }
        return message instanceof ByteBufHolder holder ? root(holder.content()) : null;
    }

    /** Returns a message's own bytes, or 0 if its type does not tell. */
    public static int sizeOf(Object message) {
        if (message instanceof ByteBuf buffer) {
            return buffer.readableBytes();
        } else if (message instanceof ByteBufHolder holder) {
            return holder.content().readableBytes();
        } else if (message instanceof CharSequence text) {
            return text.length();
        }
        return message instanceof byte[] array ? array.length : 0;
    }

    /** Returns the bytes that a message keeps alive. */
    public static int pinnedBy(Object message) {
        ByteBuf root = rootOf(message);
        return root == null ? sizeOf(message) : root.capacity();
    }

    /** Returns the same bytes in a buffer of their own size, and releases the slice if that took a copy. */
    public static ByteBuf compact(ByteBuf slice, ByteBufAllocator allocator) {
        int size = slice.readableBytes();
        if (root(slice).capacity() <= size) {
            return slice;
        }
        try {
            return allocator.buffer(size, size).writeBytes(slice, slice.readerIndex(), size);
        } finally {
            slice.release();
        }
    }
}
