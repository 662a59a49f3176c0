package io.threadfirst.undertow;

import io.threadfirst.ClientWatch;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http2.Http2ServerConnection;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;
import org.xnio.Option;

/**
 * A thread's waits for its client, in one direction of one exchange. It blocks for a slice at a time, and then tries its
 * read or write again: a socket reports room only when a third of its buffer is free, which takes a slow reader minutes.
 * The watch stays open across slices, until bytes move.
 */
final class ClientWait {
    private static final long SLICE_MILLIS = 200;
    /** This much progress buys a slice without the watch, so neither a small response nor a fast transfer pays for one. */
    private static final long BYTES_FOR_A_FREE_SLICE = 1_024;

    interface Transfer {
        long run() throws IOException;
    }

    interface Block {
        void forMillis(long millis) throws IOException;
    }

    private final ClientTimeouts timeouts;
    private final HttpServerExchange exchange;
    private final Option<Integer> direction;

    private long movedSinceLastSlice = BYTES_FOR_A_FREE_SLICE;
    private @Nullable ClientWatch watch;
    private volatile @Nullable SocketTimeoutException cutOff;

    ClientWait(ClientTimeouts timeouts, HttpServerExchange exchange, Option<Integer> direction) {
        this.timeouts = timeouts;
        this.exchange = exchange;
        this.direction = direction;
    }

    /** Blocks for one slice of the caller's time. XNIO allows a wait to return early. */
    void await(long time, TimeUnit unit, Block block) throws IOException {
        failIfCutOff();
        if (movedSinceLastSlice < BYTES_FOR_A_FREE_SLICE) {
            if (watch == null) {
                watch = timeouts.watch(exchange.getConnection(), direction, true, this::cut);
            }
            watch.beginWait();
        }
        movedSinceLastSlice = 0;
        long millis = time <= 0 ? Long.MAX_VALUE : Math.max(1, unit.toMillis(time));
        boolean callerWillRetry = false;
        try {
            block.forMillis(Math.min(millis, SLICE_MILLIS));
            callerWillRetry = millis > SLICE_MILLIS;
        } finally {
            if (!callerWillRetry) {
                end();
            }
        }
        failIfCutOff();
    }

    /** Does a read or write, unless the client has been cut off, and returns its count. */
    long move(Transfer transfer) throws IOException {
        failIfCutOff();
        long bytes = -1;
        try {
            bytes = transfer.run();
            return bytes;
        } finally {
            moved(bytes);
        }
    }

    /** Takes the result of a read or write, which is negative if that failed or found the end. */
    private void moved(long bytes) {
        if (bytes > 0) {
            movedSinceLastSlice += bytes;
            if (watch != null) {
                watch.progress(bytes);
            }
        }
        if (bytes != 0) {
            end();
        }
    }

    /** Returns whether the client has ever been slow. */
    boolean isWatched() {
        return watch != null;
    }

    void end() {
        if (watch != null) {
            watch.endWait();
        }
    }

    void failIfCutOff() throws SocketTimeoutException {
        SocketTimeoutException why = cutOff;
        if (why != null) {
            if (!(exchange.getConnection() instanceof Http2ServerConnection)) {
                IoUtils.safeClose(exchange.getConnection());
            }
            // A new one each time, since an exception cannot suppress itself in a try-with-resources.
            throw new SocketTimeoutException(why.getMessage());
        }
    }

    private void cut(SocketTimeoutException why) {
        if (exchange.isComplete()) {
            return;
        }
        if (!(exchange.getConnection() instanceof Http2ServerConnection stream)) {
            cutOff = why;
            wake(Sockets.socketOf(exchange.getConnection()));
            return;
        }
        try {
            stream.getIoThread().execute(() -> {
                Http2Resets.expectCut(stream);
                cutOff = why;
                Http2Resets.cut(stream);
            });
        } catch (RejectedExecutionException stopped) {
            cutOff = why;
        }
    }

    /** Closing the socket would not end the slice, and would free Undertow's buffers under the thread that uses them. */
    private static void wake(@Nullable SocketChannel socket) {
        try {
            if (socket != null) {
                // Or the kernel would go on holding what is unsent.
                socket.setOption(StandardSocketOptions.SO_LINGER, 0);
                socket.shutdownInput().shutdownOutput();
            }
        } catch (IOException closed) {
            // The slice ends soon anyway.
        }
    }
}
