package io.threadfirst.undertow;

import io.undertow.connector.PooledByteBuffer;
import io.undertow.server.AbstractServerConnection;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.HeaderValues;
import io.undertow.util.ImmediatePooledByteBuffer;
import java.nio.ByteBuffer;
import java.util.Deque;

/** Measures what a request pins while it waits. */
final class RequestMemory {
    /** A full queue of smaller heads is no danger, and they are nearly all. */
    private static final long LARGE_HEAD_BYTES = 4_096;
    /** The objects around one header or parameter. */
    private static final int BYTES_FOR_AN_ENTRY = 128;
    /** Undertow keeps the target whole, and its path and query again, raw and decoded. */
    private static final int COPIES_OF_THE_TARGET = 3;
    /** One for records that are not decrypted yet, and one for text that is not read yet. */
    private static final int TLS_BUFFER_BYTES = 2 * 17 * 1024;

    private RequestMemory() {}

    /** Returns the size of the parsed head if that is large, or else 0. */
    static long ofLargeHead(HttpServerExchange exchange) {
        String query = exchange.getQueryString();
        long bytes = COPIES_OF_THE_TARGET * (exchange.getRequestURI().length() + (query == null ? 0L : query.length()));
        for (HeaderValues header : exchange.getRequestHeaders()) {
            for (String value : header) {
                bytes += BYTES_FOR_AN_ENTRY + 2L * header.getHeaderName().length() + value.length();
            }
        }
        if (query != null && !query.isEmpty()) {
            for (Deque<String> values : exchange.getQueryParameters().values()) {
                bytes += (long) BYTES_FOR_AN_ENTRY * (1 + values.size());
            }
        }
        return bytes < LARGE_HEAD_BYTES ? 0 : bytes;
    }

    /** Returns the size of the buffers with what an HTTP/1 connection has read beyond the head. The rest is in the kernel. */
    static long ofReadAhead(HttpServerExchange exchange) {
        if (!(exchange.getConnection() instanceof AbstractServerConnection connection)) {
            return 0;
        }
        PooledByteBuffer ahead = connection.getExtraBytes();
        if (ahead == null) {
            return 0;
        }
        return ahead.getBuffer().capacity() + (connection.getSslSession() == null ? 0L : TLS_BUFFER_BYTES);
    }

    /** Moves a small body out of the whole buffer that it was read into, so that many more can wait. */
    static void shrinkReadAhead(HttpServerExchange exchange) {
        if (exchange.getConnection() instanceof AbstractServerConnection connection) {
            PooledByteBuffer ahead = connection.getExtraBytes();
            if (ahead != null
                    && ahead.getBuffer().remaining() < ahead.getBuffer().capacity() / 2) {
                makeRoom(connection, 0).flip();
            }
        }
    }

    /** Replaces what the connection has read ahead with a copy on the heap, and returns that, ready to take more. */
    static ByteBuffer makeRoom(AbstractServerConnection connection, int more) {
        PooledByteBuffer ahead = connection.getExtraBytes();
        ByteBuffer copy =
                ByteBuffer.allocate((ahead == null ? 0 : ahead.getBuffer().remaining()) + more);
        if (ahead != null) {
            copy.put(ahead.getBuffer());
            ahead.close();
        }
        connection.setExtraBytes(new ImmediatePooledByteBuffer(copy));
        return copy;
    }
}
