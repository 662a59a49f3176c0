package io.threadfirst.undertow;

import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import io.undertow.connector.PooledByteBuffer;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http.HttpServerConnection;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether the client of one waiting HTTP/1 request has left. The end of its input does not say so: it may only
 * have shut its output, and then Undertow answers it. So the end of input brings on {@link EarlyBytes}, which do.
 *
 * <p>The I/O thread uses it, under its lock, until a worker calls {@link #end}.
 */
final class DepartureCheck {
    /** After as many rounds, a request is looked at only once in as many. */
    private static final int ROUNDS_APART = 5;
    /** The end of input shows only behind the body, and no more than this is read to get there. */
    private static final int MOST_READ_AHEAD = 16 * 1024;

    private final HttpServerExchange exchange;
    private final HttpServerConnection connection;
    private final SocketChannel socket;
    private final HeldBytes held;

    private int rounds;
    private @Nullable EarlyBytes early;
    private boolean ended;

    private DepartureCheck(
            HttpServerExchange exchange, HttpServerConnection connection, SocketChannel socket, HeldBytes held) {
        this.exchange = exchange;
        this.connection = connection;
        this.socket = socket;
        this.held = held;
    }

    /** Returns null if the connection is of a kind that cannot be checked. */
    static @Nullable DepartureCheck of(HttpServerExchange exchange, RequestGate gate) {
        SocketChannel socket = Sockets.socketOf(exchange.getConnection());
        return socket != null && exchange.getConnection() instanceof HttpServerConnection connection
                ? new DepartureCheck(exchange, connection, socket, gate.holdBytes())
                : null;
    }

    void registerIfDue(Selector readable, Object attachment) {
        if (++rounds < ROUNDS_APART || rounds % ROUNDS_APART == 0) {
            try {
                socket.register(readable, SelectionKey.OP_READ, attachment);
            } catch (ClosedChannelException | CancelledKeyException closed) {
                // The request ends when its turn comes.
            }
        }
    }

    /** Call it when the socket is readable. */
    synchronized boolean hasLeft() {
        return !ended && probe(true);
    }

    /** Gives the connection back to the exchange, and returns whether a last look finds the client gone. */
    synchronized boolean end(boolean look) {
        boolean left = look && !ended && probe(false);
        ended = true;
        held.close();
        return left;
    }

    private boolean probe(boolean readable) {
        try {
            if (early == null && inputMayHaveEnded(readable) && EarlyBytes.suit(exchange, connection)) {
                early = new EarlyBytes(connection, socket);
                // The first byte brings the reset, and a later one fails of it.
                early.sendOne(false);
            }
            if (early != null) {
                early.sendOne(!readable);
            }
            return false;
        } catch (IOException gone) {
            return true;
        }
    }

    private boolean inputMayHaveEnded(boolean readable) throws IOException {
        if (socket.socket().isInputShutdown()) {
            return true;
        }
        int unread = socket.socket().getInputStream().available();
        if (connection.getSslSession() != null || !Sockets.readsDirectly(connection)) {
            // Bytes cannot be put back beneath other layers. Those that follow a whole request are most likely TLS's
            // goodbye.
            return unread == 0 ? readable : connection.getSslSession() != null && bodyHasArrived();
        }
        if (readAhead() + unread > MOST_READ_AHEAD || !held.tryAdd(unread)) {
            return false;
        }
        return (unread == 0 || read(unread) == unread) && read(1) < 0;
    }

    private int read(int most) throws IOException {
        ByteBuffer arrived = ByteBuffer.allocate(most);
        int bytes = socket.read(arrived);
        if (bytes > 0) {
            RequestMemory.makeRoom(connection, bytes).put(arrived.flip()).flip();
        }
        return bytes;
    }

    private boolean bodyHasArrived() {
        long length = exchange.getRequestContentLength();
        return exchange.isRequestComplete() || (length >= 0 && length <= readAhead());
    }

    private int readAhead() {
        PooledByteBuffer ahead = connection.getExtraBytes();
        return ahead == null ? 0 : ahead.getBuffer().remaining();
    }
}
