package io.threadfirst.undertow;

import io.threadfirst.ClientWatch;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.time.Timer;
import io.undertow.connector.PooledByteBuffer;
import io.undertow.server.Connectors;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http2.Http2ServerConnection;
import java.io.IOException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.xnio.ChannelListener;
import org.xnio.Options;
import org.xnio.XnioIoThread;
import org.xnio.conduits.ConduitStreamSourceChannel;

/**
 * Reads and drops the rest of a shed request's body, on its I/O thread, for as long as the client sends it. Many clients
 * look at the answer only when they have sent everything.
 */
final class BodyDiscard implements ChannelListener<ConduitStreamSourceChannel>, Linger.Client {
    private static final int READS_IN_A_TURN = 32;
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long SILENCE_AT_STOP_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final HttpServerExchange exchange;
    private final @Nullable Http2Connection http2;
    private final ConduitStreamSourceChannel source;
    private final ClientWatch watch;
    private final Linger linger;
    private final Clock clock;
    private volatile long heardAt;
    private @Nullable Runnable onPause;
    private Timer.@Nullable Task pauseCheck;
    private boolean ended;

    BodyDiscard(
            HttpServerExchange exchange,
            @Nullable Http2Connection http2,
            ClientTimeouts timeouts,
            Linger linger,
            Clock clock) {
        this.exchange = exchange;
        this.http2 = http2;
        this.source = RequestBodies.sourceOf(exchange);
        this.watch = timeouts.watch(exchange.getConnection(), Options.READ_TIMEOUT, false, why -> cutLater());
        this.linger = linger;
        this.clock = clock;
    }

    /** Runs {@code onPause}, if there is one, when the body ends or first pauses: its client may be awaiting the answer. */
    void start(@Nullable Runnable onPause) {
        this.onPause = onPause;
        if (http2 != null) {
            http2.discards++;
        }
        // The handler might have raised the limit, and past it Undertow closes the connection.
        if (exchange.isRequestChannelAvailable()) {
            exchange.setMaxEntitySize(0);
        }
        handleEvent(source);
        if (!ended) {
            linger.add(this);
            watch.beginWait();
            awaitPause();
        }
    }

    private void awaitPause() {
        if (onPause == null) {
            return;
        }
        long nanos = heardAt + PAUSE_NANOS - clock.nanoTime();
        if (nanos <= 0 || exchange.getConnection().getWorker().isShutdown()) {
            paused();
        } else {
            XnioIoThread thread = exchange.getIoThread();
            Timer timer =
                    clock.bind((action, delay) -> thread.executeAfter(action, delay, TimeUnit.NANOSECONDS)::remove);
            pauseCheck = timer.schedule(this::awaitPause, nanos);
        }
    }

    private void paused() {
        Runnable action = onPause;
        onPause = null;
        if (pauseCheck != null) {
            pauseCheck.cancel();
        }
        if (action != null) {
            action.run();
        }
    }

    @Override
    public void handleEvent(ConduitStreamSourceChannel ready) {
        heardAt = clock.nanoTime();
        // The read that ends the body hands an HTTP/1 connection to its next request, which must not find this
        // listener.
        source.setReadListener(null);
        try (PooledByteBuffer scrap =
                exchange.getConnection().getByteBufferPool().allocate()) {
            int bytes = 1;
            for (int i = 0; i < READS_IN_A_TURN && bytes > 0 && !exchange.isComplete(); i++) {
                bytes = source.read(scrap.getBuffer().clear());
                watch.progress(bytes);
            }
            if (exchange.isComplete()) {
                end();
                paused();
            } else if (bytes < 0) {
                end();
                source.suspendReads();
                Connectors.terminateRequest(exchange);
                paused();
            } else {
                source.setReadListener(this);
                if (bytes == 0) {
                    source.resumeReads();
                } else {
                    source.wakeupReads();
                }
            }
        } catch (IOException gone) {
            if (!ended && exchange.getConnection() instanceof Http2ServerConnection stream) {
                Http2Resets.excuse(stream);
            }
            abandon();
        }
    }

    private void cutLater() {
        try {
            exchange.getIoThread().execute(this::cut);
        } catch (RejectedExecutionException stopped) {
            serverStopped();
        }
    }

    private void cut() {
        if (ended) {
            return;
        }
        source.setReadListener(null);
        if (exchange.getConnection() instanceof Http2ServerConnection stream) {
            Http2Resets.expectCut(stream);
            Http2Resets.cut(stream);
        }
        abandon();
    }

    private void abandon() {
        end();
        Exchanges.abandon(exchange);
        paused();
    }

    private void end() {
        if (http2 != null && !ended) {
            http2.discards--;
        }
        ended = true;
        watch.endWait();
        linger.remove(this);
    }

    @Override
    public boolean isReadyToClose(long now) {
        return now - heardAt >= SILENCE_AT_STOP_NANOS;
    }

    @Override
    public void serverStopped() {
        abandon();
    }
}
