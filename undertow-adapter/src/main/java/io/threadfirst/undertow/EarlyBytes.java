package io.threadfirst.undertow;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http.HttpServerConnection;
import io.undertow.util.Headers;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.xnio.conduits.AbstractConduit;
import org.xnio.conduits.AbstractStreamSinkConduit;
import org.xnio.conduits.StreamSinkConduit;

/**
 * Sends the bytes with which every response begins, one at a time, before there is a response. A client that has closed
 * its socket replies with a reset, and one that is still listening gets just what it would have got: this conduit lies
 * beneath Undertow's, and leaves those bytes out when the response comes.
 */
final class EarlyBytes extends AbstractStreamSinkConduit<StreamSinkConduit> {
    private static final byte[] START = "HTTP/1.".getBytes(US_ASCII);
    private static final Field NEXT = NonPublicMembers.field(AbstractConduit.class, "next");

    private final HttpServerConnection connection;
    private final SocketChannel socket;
    private int sent;
    private int skipped;

    EarlyBytes(HttpServerConnection connection, SocketChannel socket) {
        super(NonPublicMembers.get(NEXT, connection.getResponseConduit(), StreamSinkConduit.class));
        this.connection = connection;
        this.socket = socket;
    }

    /** A 100 response goes by another conduit, and a pipelining buffer may hold the end of the response before. */
    static boolean suit(HttpServerExchange exchange, HttpServerConnection connection) {
        return (exchange.isHttp11() || exchange.isHttp10())
                && !exchange.isResponseStarted()
                && !exchange.getRequestHeaders().contains(Headers.EXPECT)
                && connection.getPipelineBuffer() == null;
    }

    /** Sends the next byte, if any is left. One is kept for the last look. */
    void sendOne(boolean lastLook) throws IOException {
        if (sent >= START.length - (lastLook ? 0 : 1)) {
            return;
        }
        ByteBuffer one = ByteBuffer.wrap(START, sent, 1);
        // A write through Undertow's conduits would start its WRITE_TIMEOUT.
        boolean plain = connection.getSslSession() == null;
        if ((plain ? socket.write(one) : next.write(one)) > 0 && sent++ == 0) {
            NonPublicMembers.set(NEXT, connection.getResponseConduit(), this);
        }
        if (!plain) {
            next.flush();
        }
    }

    private int skip(ByteBuffer head) {
        int bytes = Math.min(sent - skipped, head.remaining());
        head.position(head.position() + bytes);
        skipped += bytes;
        if (skipped == sent) {
            NonPublicMembers.set(NEXT, connection.getResponseConduit(), next);
        }
        return bytes;
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        return skip(source) + next.write(source);
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) throws IOException {
        return skip(sources[offset]) + next.write(sources, offset, length);
    }
}
