package io.threadfirst.undertow;

import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http.HttpServerConnection;
import io.undertow.util.Headers;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.xnio.conduits.AbstractStreamSourceConduit;
import org.xnio.conduits.ConduitStreamSourceChannel;
import org.xnio.conduits.StreamSourceConduit;

/**
 * Stops reading a WebSocket whose messages pile up waiting for a thread. The worker cannot refuse them, and cannot see
 * what a task holds; but a task that comes from an I/O thread holds, near enough, what that thread has just read. Only
 * tasks that have not started count, so a socket with none is never paused.
 */
final class WebSocketReads extends AbstractStreamSourceConduit<StreamSourceConduit> {
    private static final long MOST_WAITING_BYTES = 1 << 20;
    private static final long BYTES_FOR_A_TASK = 128;
    private static final ThreadLocal<WeakReference<WebSocketReads>> LAST_READ = new ThreadLocal<>();

    private final WeakReference<WebSocketReads> self = new WeakReference<>(this);
    private final HeldBytes held;

    private int waitingTasks;
    private long waitingBytes;
    /** Read since the last task. While one waits these count too, since an ordered executor queues more behind it. */
    private long unclaimedBytes;

    private long chargedBytes;
    private boolean paused;

    private WebSocketReads(StreamSourceConduit next, HeldBytes held) {
        super(next);
        this.held = held;
    }

    /** Call it when an exchange has ended, and Undertow has handed its connection on. */
    static void installIfUpgraded(HttpServerExchange ended, RequestGate gate) {
        if (ended.isUpgrade()
                && "websocket".equalsIgnoreCase(ended.getRequestHeaders().getFirst(Headers.UPGRADE))
                && ended.getConnection() instanceof HttpServerConnection connection) {
            ConduitStreamSourceChannel source = connection.getChannel().getSourceChannel();
            try {
                connection
                        .getIoThread()
                        .execute(() -> source.setConduit(new WebSocketReads(source.getConduit(), gate.holdBytes())));
            } catch (RejectedExecutionException stopped) {
                // There will be no reads.
            }
        }
    }

    /** Submits a task, counting it against the WebSocket that the calling thread read last, if there is one. */
    static void submit(Runnable task, Executor pool) {
        WeakReference<WebSocketReads> last = LAST_READ.get();
        WebSocketReads socket = last == null ? null : last.get();
        if (socket == null || socket.isReadShutdown()) {
            pool.execute(task);
            return;
        }
        long bytes = socket.claim();
        try {
            pool.execute(() -> {
                socket.started(bytes);
                task.run();
            });
        } catch (RejectedExecutionException stopped) {
            socket.started(bytes);
            throw stopped;
        }
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        LAST_READ.set(self);
        if (isPaused()) {
            next.suspendReads();
            return 0;
        }
        int bytes = next.read(target);
        if (bytes > 0) {
            arrived(bytes);
        }
        return bytes;
    }

    private synchronized boolean isPaused() {
        return paused;
    }

    private synchronized void arrived(int bytes) {
        // Messages that were handled on the I/O thread must not add up.
        unclaimedBytes = Math.min(unclaimedBytes + bytes, MOST_WAITING_BYTES);
        charge();
    }

    private synchronized long claim() {
        long bytes = unclaimedBytes + BYTES_FOR_A_TASK;
        unclaimedBytes = 0;
        waitingTasks++;
        waitingBytes += bytes;
        charge();
        return bytes;
    }

    private void started(long bytes) {
        if (release(bytes)) {
            try {
                getReadThread().execute(next::wakeupReads);
            } catch (RejectedExecutionException stopped) {
                // There will be no reads.
            }
        }
    }

    /** Returns whether reading should go on again. */
    private synchronized boolean release(long bytes) {
        waitingTasks--;
        waitingBytes -= bytes;
        charge();
        boolean resume = paused && waitingTasks == 0;
        paused &= !resume;
        return resume;
    }

    private void charge() {
        long due = waitingTasks == 0 ? 0 : waitingBytes + unclaimedBytes;
        long more = due - chargedBytes;
        if (more > 0 && (due > MOST_WAITING_BYTES || !held.tryAdd(more))) {
            paused = true;
            held.add(more);
        } else if (more < 0) {
            held.add(more);
        }
        chargedBytes = due;
    }
}
