package io.threadfirst.netty.internal.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.LastHttpContent;
import io.threadfirst.ClientWatch;
import io.threadfirst.HeldBytes;
import io.threadfirst.netty.internal.channel.Buffers;
import io.threadfirst.netty.internal.channel.ChannelGauges;
import io.threadfirst.netty.internal.channel.Channels;
import io.threadfirst.netty.internal.channel.Inbox;
import io.threadfirst.netty.internal.channel.ReadValve;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Carries a request's body from the event loop to its handler, and pauses the channel while the handler is behind. It
 * keeps little until the handler has read a fair part, and more after that only if the byte budget has room.
 */
final class RequestBody extends InputStream {
    private static final int FIRST_LIMIT = Inbox.MAX_BYTES / 4;
    private static final int WORTH_A_WAKE_UP = FIRST_LIMIT / 2;
    private static final int BYTES_A_CHUNK = 128;

    /** The weight is the memory that keeping the chunk added. */
    private record Chunk(ByteBuf bytes, int weight) {}

    private final Channel channel;
    private final ByteBufAllocator allocator;
    private final ChannelGauges gauges;
    private final ClientWaits waits;
    private final Runnable beforeRead;
    private final @Nullable HeldBytes held;

    // Guarded by this.
    private final Queue<Chunk> chunks = new ArrayDeque<>(2);
    private long reserved;
    private int limit = FIRST_LIMIT;
    private long weight;
    private @Nullable ByteBuf lastRoot;
    private long bytesRead;
    private int firstChunkRead;
    private boolean readerWaits;
    private boolean wakeUpPosted;
    private boolean full;
    private boolean complete;
    private boolean closed;
    private @Nullable IOException failure;

    /** Follows {@link #full}, on the event loop. */
    private boolean paused;

    /** The share has {@link #roomFor} the body. */
    RequestBody(
            Channel channel,
            ByteBufAllocator allocator,
            ChannelGauges gauges,
            ClientWaits waits,
            Runnable beforeRead,
            @Nullable HeldBytes held,
            long reserved) {
        this.channel = channel;
        this.allocator = allocator;
        this.gauges = gauges;
        this.waits = waits;
        this.beforeRead = beforeRead;
        this.held = held;
        this.reserved = reserved;
    }

    /** Returns what to reserve for a body, whose length may be -1, if so much more can arrive after a pause. */
    static long roomFor(long length, int window) {
        long most = (long) FIRST_LIMIT + window;
        return length < 0 ? most : Math.min(length, most);
    }

    void add(HttpContent content) {
        boolean pause;
        synchronized (this) {
            if (closed || failure != null || !content.content().isReadable()) {
                content.release();
            } else {
                keep(content.content());
            }
            if (content.decoderResult().isFailure()) {
                fail(new IOException(
                        "malformed request body", content.decoderResult().cause()));
            } else {
                complete |= content instanceof LastHttpContent;
            }
            if (complete && held != null && reserved - weight >= FIRST_LIMIT / 4) {
                held.add(weight - reserved);
                reserved = weight;
            }
            if (complete || weight >= WORTH_A_WAKE_UP) {
                notifyAll();
            } else if (readerWaits && !wakeUpPosted) {
                // One read can bring many small frames, and waking the handler for each costs more than all else.
                wakeUpPosted = Channels.post(channel, this::wakeReader);
            }
            pause = full;
        }
        setPaused(pause);
    }

    private synchronized void wakeReader() {
        wakeUpPosted = false;
        notifyAll();
    }

    /** A slice pins the whole of its read, so it is copied unless that fits. */
    private void keep(ByteBuf slice) {
        ByteBuf root = Buffers.root(slice);
        Chunk chunk;
        if (Buffers.same(root, lastRoot)) {
            chunk = new Chunk(slice, BYTES_A_CHUNK);
        } else if (held == null || weight + root.capacity() < Math.min(limit, reserved)) {
            chunk = new Chunk(slice, BYTES_A_CHUNK + root.capacity());
            lastRoot = root;
        } else {
            ByteBuf copy = Buffers.compact(slice, allocator);
            chunk = new Chunk(copy, BYTES_A_CHUNK + copy.readableBytes());
        }
        chunks.add(chunk);
        gauges.addBacklog(1);
        weight += chunk.weight();
        full |= weight >= limit;
    }

    synchronized void fail(IOException why) {
        if (!complete && failure == null) {
            failure = why;
            notifyAll();
        }
    }

    synchronized boolean hasFailed() {
        return failure != null;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public synchronized int read(byte[] target, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, target.length);
        if (length == 0) {
            return 0;
        }
        beforeRead.run();
        if (!awaitChunk()) {
            return -1;
        }
        ByteBuf chunk = chunks.element().bytes();
        int count = Math.min(length, chunk.readableBytes() - firstChunkRead);
        chunk.getBytes(chunk.readerIndex() + firstChunkRead, target, offset, count);
        firstChunkRead += count;
        noteRead(count);
        if (firstChunkRead == chunk.readableBytes()) {
            dropFirstChunk();
        }
        return count;
    }

    private void noteRead(int count) {
        waits.progress(count);
        boolean provesLong = bytesRead < FIRST_LIMIT && bytesRead + count >= FIRST_LIMIT;
        bytesRead += count;
        if (provesLong && !complete && held != null && held.tryAdd(Inbox.MAX_BYTES)) {
            reserved += Inbox.MAX_BYTES;
            limit = Inbox.MAX_BYTES;
        }
    }

    private synchronized boolean awaitChunk() throws IOException {
        ClientWatch watch = null;
        try {
            while (chunks.isEmpty()) {
                if (!closed && failure instanceof SocketTimeoutException) {
                    throw failure;
                }
                if (closed || failure != null) {
                    throw new IOException(
                            closed ? "the request body is closed" : "the request body was cut off", failure);
                }
                if (complete) {
                    return false;
                }
                watch = waits.watch();
                watch.beginWait();
                readerWaits = true;
                wait();
            }
            return true;
        } catch (InterruptedException e) {
            throw ClientWaits.interrupted();
        } finally {
            if (watch != null) {
                readerWaits = false;
                watch.endWait();
            }
        }
    }

    private void dropFirstChunk() {
        Chunk chunk = chunks.remove();
        weight -= chunk.weight();
        firstChunkRead = 0;
        chunk.bytes().release();
        gauges.addBacklog(-1);
        if (chunks.isEmpty()) {
            lastRoot = null;
        }
        if (full && weight <= limit / 2) {
            full = false;
            Channels.post(channel, this::adjustValve);
        }
    }

    @Override
    public synchronized int available() {
        return chunks.isEmpty() ? 0 : chunks.element().bytes().readableBytes() - firstChunkRead;
    }

    @Override
    public synchronized void close() {
        closed = true;
        while (!chunks.isEmpty()) {
            dropFirstChunk();
        }
        notifyAll();
    }

    /** As {@link #close}, but it lets the channel read again even if the event loop takes no more tasks. */
    void discard() {
        close();
        adjustValve();
    }

    private void adjustValve() {
        boolean pause;
        synchronized (this) {
            pause = full;
        }
        setPaused(pause);
    }

    private void setPaused(boolean pause) {
        if (pause != paused) {
            paused = pause;
            if (pause) {
                ReadValve.pause(channel, gauges);
            } else {
                ReadValve.resume(channel);
            }
        }
    }
}
