package io.threadfirst.jetty;

import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Fails the pending writes of a lost HTTP/2 connection. Early releases of Jetty 12.0 queue those failures with the
 * connection, which drops its queue as it closes, so a handler would block for ever.
 */
final class Http2Writes {
    private final Set<Pending> pending = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    Response guard(Request request, Response response) {
        return new Response.Wrapper(request, response) {
            @Override
            public void write(boolean last, @Nullable ByteBuffer content, Callback callback) {
                Pending write = new Pending(callback);
                pending.add(write);
                if (closed) {
                    write.lost();
                    return;
                }
                try {
                    super.write(last, content, write);
                } catch (RuntimeException refused) {
                    pending.remove(write);
                    throw refused;
                }
            }
        };
    }

    void connectionClosed() {
        closed = true;
        pending.forEach(Pending::lost);
    }

    /** Completes once, whether Jetty or the close gets to it first. */
    private final class Pending implements Callback {
        private final Callback callback;

        Pending(Callback callback) {
            this.callback = callback;
        }

        void lost() {
            failed(new EofException("the connection closed"));
        }

        @Override
        public void succeeded() {
            if (pending.remove(this)) {
                callback.succeeded();
            }
        }

        @Override
        public void failed(Throwable cause) {
            if (pending.remove(this)) {
                callback.failed(cause);
            }
        }

        @Override
        public InvocationType getInvocationType() {
            return callback.getInvocationType();
        }
    }
}
