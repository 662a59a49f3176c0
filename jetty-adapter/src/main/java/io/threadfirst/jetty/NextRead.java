package io.threadfirst.jetty;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Saves a hand-off for each HTTP/1 request. When a request ends away from the thread that read it, Jetty submits the
 * connection as a job, to look for the next one. That is brief and does not block, so the worker can do it for less than
 * it costs to wake another thread. Usually there is nothing to read yet, and even the look can be left to the selector.
 *
 * <p>With an empty handler, the first gives 1.5 times the throughput at 3 connections, and the second 1.15 times at 64.
 */
final class NextRead {
    private static final String PIPELINES = NextRead.class.getName() + ".pipelines";
    private static final ThreadLocal<@Nullable Runnable> EXPECTED = new ThreadLocal<>();

    /**
     * From 12.1, the connection's private callback is what tells the selector that a read does not block. With the
     * inherited one, each request would take a second hand-off.
     */
    private static final ClassValue<Optional<Field>> OWN_CALLBACK = new ClassValue<>() {
        @Override
        protected Optional<Field> computeValue(Class<?> connection) {
            return Arrays.stream(connection.getDeclaredFields())
                    .filter(field -> field.getName().equals("_fillableCallback") && field.trySetAccessible())
                    .findFirst();
        }
    };

    private NextRead() {}

    /** Runs {@code completion}, and returns whether it submitted {@code connection}, which is then the caller's to continue. */
    static boolean capture(Runnable connection, Runnable completion) {
        // A completion listener may complete another request.
        Runnable outer = EXPECTED.get();
        EXPECTED.set(connection);
        try {
            completion.run();
            return EXPECTED.get() == null;
        } finally {
            EXPECTED.set(outer);
        }
    }

    /** Returns true if a {@link #capture} on this thread takes the job. */
    static boolean intercept(Runnable job) {
        if (EXPECTED.get() != job) {
            return false;
        }
        EXPECTED.set(null);
        return true;
    }

    /**
     * Has the selector watch a captured connection, as Jetty does when a request ends on the thread that read it. That
     * saves two system calls, but is right only if the connection holds no input buffer.
     *
     * @return false if the connection has to be run instead
     */
    static boolean leaveToSelector(GatedRequest ended) {
        ConnectionMetaData metaData = ended.getConnectionMetaData();
        Connection connection = metaData.getConnection();
        // Without a body, Jetty has already let go of the buffer, unless the next request was in it.
        if (ended.hasBody()
                || metaData.getAttribute(PIPELINES) != null
                || !(connection instanceof AbstractConnection watchable
                        && connection instanceof Connection.UpgradeFrom lender
                        && connection instanceof Connection.UpgradeTo borrower)) {
            return false;
        }
        // The only public way to ask for unread bytes takes a copy of them, so a connection pays for it once at most.
        ByteBuffer unread = lender.onUpgradeFrom();
        if (unread != null) {
            borrower.onUpgradeTo(unread);
            metaData.setAttribute(PIPELINES, true);
            return false;
        }
        watch(watchable);
        return true;
    }

    private static void watch(AbstractConnection connection) {
        Field callback = OWN_CALLBACK.get(connection.getClass()).orElse(null);
        if (callback == null) {
            connection.fillInterested();
            return;
        }
        try {
            connection.getEndPoint().fillInterested((Callback) callback.get(connection));
        } catch (IllegalAccessException impossible) {
            throw new LinkageError(impossible.getMessage(), impossible);
        }
    }
}
