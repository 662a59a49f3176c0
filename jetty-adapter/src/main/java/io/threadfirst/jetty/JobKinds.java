package io.threadfirst.jetty;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.io.SelectableChannelEndPoint;
import org.eclipse.jetty.io.SelectorManager;
import org.eclipse.jetty.io.ssl.SslConnection;
import org.eclipse.jetty.server.AbstractConnector;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.server.HttpChannel;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.thread.ExecutionStrategy;
import org.eclipse.jetty.util.thread.Invocable;
import org.jspecify.annotations.Nullable;

/**
 * Tells Jetty's jobs apart. They have no types that say what they do, but each is a private class or a lambda of the
 * class that submits it.
 *
 * <p>A socket's job does whatever its connection is waiting for, be it a new request or a WebSocket message. Only a private
 * field leads from the job to the connection. Where the module system closes that, the job's description has to do,
 * which is slower.
 */
final class JobKinds {
    private enum Kind {
        IO,
        NEW_REQUEST,
        SOCKET,
        STREAM_FAILURE,
        OTHER
    }

    private static final Set<Class<?>> IO_OWNERS =
            Set.of(AbstractConnector.class, SelectorManager.class, ManagedSelector.class);
    private static final Set<Class<?>> SOCKET_OWNERS = Set.of(SelectableChannelEndPoint.class, SslConnection.class);
    private static final Map<Class<?>, Field> OWNER_FIELDS = ownerFields();
    private static final @Nullable Method HTTP1_CHANNEL =
            getter("org.eclipse.jetty.server.internal.HttpConnection", "getHttpChannel");
    /** Early releases of 12.0 lack this, and do not wrap a new request. */
    private static final @Nullable Method WRAPPED_TASK = getter(Invocable.ReadyTask.class.getName(), "getTask");

    private static final ClassValue<Kind> KINDS = new ClassValue<>() {
        @Override
        protected Kind computeValue(Class<?> type) {
            Class<?> host = type.getNestHost();
            if (IO_OWNERS.contains(host) || ExecutionStrategy.class.isAssignableFrom(type)) {
                return Kind.IO;
            }
            if (SOCKET_OWNERS.contains(host) && type.isAnonymousClass()) {
                return Kind.SOCKET;
            }
            if (isOfHttp2Stream(type)) {
                return type.isAnonymousClass() ? Kind.NEW_REQUEST : Kind.STREAM_FAILURE;
            }
            return ConnectionMetaData.class.isAssignableFrom(type)
                            || type.getName().endsWith(".HttpChannelState$HandlerInvoker")
                    ? Kind.NEW_REQUEST
                    : Kind.OTHER;
        }
    };

    private JobKinds() {}

    /** Returns whether a job accepts, selects, opens or closes. */
    static boolean isIo(Runnable job) {
        return KINDS.get(job.getClass()) == Kind.IO;
    }

    /** Early releases of 12.0 submit word of a failed HTTP/2 stream like any other job. */
    static boolean reportsFailure(Runnable job) {
        return KINDS.get(job.getClass()) == Kind.STREAM_FAILURE;
    }

    /** Returns whether a job brings a new request to the server's handler, rather than continuing an earlier one. */
    static boolean readsRequest(Runnable job) {
        return switch (KINDS.get(job.getClass())) {
            case NEW_REQUEST -> true;
            case SOCKET -> socketAwaitsRequest(job);
            default -> job instanceof Invocable.ReadyTask && wrapsHttp2Request(job);
        };
    }

    private static boolean wrapsHttp2Request(Runnable readyTask) {
        try {
            return WRAPPED_TASK != null
                    && isOfHttp2Stream(WRAPPED_TASK.invoke(readyTask).getClass());
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }

    private static boolean isOfHttp2Stream(Class<?> type) {
        return type.getNestHost().getName().endsWith(".HttpStreamOverHTTP2");
    }

    private static boolean socketAwaitsRequest(Runnable job) {
        Field owner = OWNER_FIELDS.get(job.getClass());
        if (owner == null || HTTP1_CHANNEL == null) {
            return describesAwaitingRequest(job);
        }
        try {
            Object outer = owner.get(job);
            Connection connection = outer instanceof EndPoint socket ? socket.getConnection() : (Connection) outer;
            while (connection instanceof SslConnection tls) {
                connection = tls.getSslEndPoint().getConnection();
            }
            if (HTTP1_CHANNEL.getDeclaringClass().isInstance(connection)) {
                return ((HttpChannel) HTTP1_CHANNEL.invoke(connection)).getRequest() == null;
            }
            return connection != null && comesBeforeHttp(connection);
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }

    /** Negotiating a protocol and reading a PROXY header go on into the first request. HTTP/2 reads without a job. */
    private static boolean comesBeforeHttp(Connection connection) {
        String type = connection.getClass().getName();
        return type.startsWith("org.eclipse.jetty.server.") || type.startsWith("org.eclipse.jetty.alpn.");
    }

    static boolean describesAwaitingRequest(Runnable job) {
        String description = job.toString();
        return !description.contains("handled=true") && !description.contains("WebSocketConnection");
    }

    private static Map<Class<?>, Field> ownerFields() {
        Map<Class<?>, Field> fields = new HashMap<>();
        for (Class<?> owner : SOCKET_OWNERS) {
            for (Class<?> member : owner.getNestMembers()) {
                Arrays.stream(member.getDeclaredFields())
                        .filter(field -> field.getType() == owner && field.isSynthetic() && field.trySetAccessible())
                        .forEach(field -> fields.put(member, field));
            }
        }
        return Map.copyOf(fields);
    }

    private static @Nullable Method getter(String type, String name) {
        try {
            Method method =
                    Class.forName(type, false, Server.class.getClassLoader()).getMethod(name);
            return method.trySetAccessible() ? method : null;
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }
}
