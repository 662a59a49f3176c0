package io.threadfirst.netty.internal.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Carries a response from its handler to the channel: one chunk is filled while the one before is sent. A response that
 * fits one chunk, and is not flushed, goes out whole. The end is sent only when the handler has returned, so the
 * client's next request never finds this one still running.
 */
final class ResponseBody extends OutputStream {
    private static final int CHUNK_BYTES = 32 * 1024;

    private final ChannelHandlerContext context;
    private final HttpRequest request;
    private final ClientWaits waits;
    private final HttpResponse head;
    private final boolean sendsBody;
    private final long declaredLength;
    private ByteBuf chunk = newChunk(256);
    private @Nullable ChannelFuture previous;
    private int previousBytes;
    private long length;
    private boolean closed;
    private boolean failed;

    ResponseBody(ChannelHandlerContext context, HttpRequest request, HttpResponse response, ClientWaits waits) {
        this.context = context;
        this.request = request;
        this.waits = waits;
        this.head = new DefaultHttpResponse(
                response.protocolVersion(),
                response.status(),
                response.headers().copy());
        this.sendsBody = Responses.hasBody(request, response);
        this.declaredLength = sendsBody ? HttpUtil.getContentLength(response, -1L) : -1;
    }

    /** Unpooled heap memory: it needs no release on a failing path, and leaves nothing cached in the worker. */
    private static ByteBuf newChunk(int initialBytes) {
        return Unpooled.buffer(initialBytes, CHUNK_BYTES);
    }

    boolean isCommitted() {
        return previous != null;
    }

    boolean hasFailed() {
        return failed;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] source, int offset, int count) throws IOException {
        Objects.checkFromIndexSize(offset, count, source.length);
        if (closed) {
            throw new IOException("the response body is closed");
        }
        if (declaredLength >= 0 && length + count > declaredLength) {
            throw new IOException("the response body is longer than its Content-Length (" + declaredLength + ")");
        }
        length += count;
        for (int done = 0; done < count; ) {
            if (chunk.maxWritableBytes() == 0) {
                send(CHUNK_BYTES);
            }
            int part = Math.min(count - done, chunk.maxWritableBytes());
            chunk.writeBytes(source, offset + done, part);
            done += part;
        }
    }

    @Override
    public void flush() throws IOException {
        if (!closed && (chunk.isReadable() || !isCommitted())) {
            send(256);
        }
    }

    @Override
    public void close() {
        closed = true;
    }

    private void send(int nextChunkBytes) throws IOException {
        if (previous == null) {
            boolean tunnel = Responses.opensTunnel(request.method(), head);
            if (tunnel) {
                head.headers().remove(HttpHeaderNames.CONTENT_LENGTH);
            }
            boolean chunked = sendsBody
                    && !tunnel
                    && declaredLength < 0
                    && !request.protocolVersion().equals(HttpVersion.HTTP_1_0);
            HttpUtil.setTransferEncodingChunked(head, chunked);
            context.write(head).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
        } else {
            await(previous);
        }
        previousBytes = chunk.readableBytes();
        previous = context.writeAndFlush(new DefaultHttpContent(sendsBody ? chunk : Unpooled.EMPTY_BUFFER));
        chunk = newChunk(nextChunkBytes);
    }

    private void await(ChannelFuture write) throws IOException {
        try {
            waits.await(write);
            waits.progress(previousBytes);
        } catch (IOException unsent) {
            failed = true;
            throw unsent;
        } catch (InterruptedException e) {
            throw ClientWaits.interrupted();
        }
    }

    int unsentBytes() {
        return chunk.readableBytes() + (previous == null || previous.isDone() ? 0 : previousBytes);
    }

    /** Returns all that is still to be sent. */
    LastHttpContent end() throws IOException {
        close();
        if (length < declaredLength) {
            throw new IOException("the response body (" + length + " bytes) is shorter than its Content-Length ("
                    + declaredLength + ")");
        }
        if (isCommitted()) {
            return new DefaultLastHttpContent(sendsBody ? chunk : Unpooled.EMPTY_BUFFER);
        }
        return Responses.framed(
                request,
                new DefaultFullHttpResponse(
                        head.protocolVersion(), head.status(), chunk, head.headers(), EmptyHttpHeaders.INSTANCE));
    }
}
