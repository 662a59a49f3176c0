package io.threadfirst.undertow;

import io.undertow.server.AbstractServerConnection;
import io.undertow.server.ServerConnection;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;
import org.xnio.StreamConnection;

/** Finds the socket beneath an HTTP/1 connection, and beneath its TLS. */
final class Sockets {
    private static final Class<?> TLS = NonPublicMembers.type("io.undertow.protocols.ssl.UndertowSslConnection");
    private static final Field BENEATH_TLS = NonPublicMembers.field(TLS, "delegate");
    private static final Class<?> NIO = NonPublicMembers.type("org.xnio.nio.NioSocketStreamConnection");
    private static final Class<?> NIO_CONDUIT = NonPublicMembers.type("org.xnio.nio.NioSocketConduit");
    private static final Method GET_CHANNEL = NonPublicMembers.method(NIO, "getChannel");

    private Sockets() {}

    /** Returns null for an HTTP/2 stream, and for a transport other than XNIO's sockets and Undertow's TLS. */
    static @Nullable SocketChannel socketOf(ServerConnection connection) {
        StreamConnection plain = connection instanceof AbstractServerConnection whole ? whole.getChannel() : null;
        StreamConnection beneath = beneathTls(connection);
        Object lowest = beneath != null ? beneath : plain;
        return lowest != null && NIO.isInstance(lowest)
                ? (SocketChannel) NonPublicMembers.call(GET_CHANNEL, lowest)
                : null;
    }

    /** Returns what carries the connection's TLS records, or null if it has no TLS of its own. */
    static @Nullable StreamConnection beneathTls(ServerConnection connection) {
        return connection instanceof AbstractServerConnection whole && TLS.isInstance(whole.getChannel())
                ? NonPublicMembers.get(BENEATH_TLS, whole.getChannel(), StreamConnection.class)
                : null;
    }

    /** Returns whether nothing lies between the socket and the HTTP parser. */
    static boolean readsDirectly(AbstractServerConnection connection) {
        return NIO_CONDUIT.isInstance(connection.getOriginalSourceConduit());
    }
}
