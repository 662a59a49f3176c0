package io.threadfirst.jetty;

import io.threadfirst.ClientWatch;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.io.AbstractEndPoint;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * Tells the pool's watchdog how one request waits for its client. Jetty reports nothing of a write until it is complete,
 * and most waits are over in a moment, so reads and writes only leave notes here, and a timer samples those.
 *
 * <p>A wait holds a thread while the handler has not returned, whichever thread began it, or if the handler's own thread
 * begins it afterwards. Any other is left to Jetty's idle timeout, which an asynchronous application may choose to ignore,
 * unless the gate has a client timeout of its own.
 */
final class ClientWait {
    private static final long SAMPLE_MILLIS = 100;
    private static final int SAMPLES_A_SECOND = 10;
    private static final Duration NEVER = Duration.ofDays(36_500);

    private final StartedGate gate;
    private final GatedRequest request;
    private final GatedStream stream;
    private final AtomicLong moved = new AtomicLong();
    private volatile boolean reading;
    private volatile boolean timedOut;

    private @Nullable ClientWatch watch;
    private @Nullable Write write;
    private boolean holdsThread;
    private boolean cut;
    private volatile boolean ended;
    private int stuckSamples;

    ClientWait(StartedGate gate, GatedRequest request, GatedStream stream) {
        this.gate = gate;
        this.request = request;
        this.stream = stream;
        gate.clientWaits.add(this);
    }

    static Sweeper<ClientWait> sweeper(Scheduler scheduler) {
        return new Sweeper<>(scheduler, SAMPLE_MILLIS, Runnable::run, waits -> waits.removeIf(wait -> !wait.sample()));
    }

    void readWaits() {
        reading = true;
    }

    void read(int bytes, boolean failed) {
        reading = false;
        if (failed) {
            timedOut = true;
        }
        moved.addAndGet(bytes);
    }

    /** A write that is done may have let the next one begin already, and must not take its place. */
    synchronized void wrote(Write next) {
        Write over = next;
        if (!next.done) {
            over = write;
            write = next;
        }
        if (over != null) {
            moved.addAndGet(over.takeProgress());
        }
    }

    boolean hasEnded() {
        return ended;
    }

    synchronized void end() {
        ended = true;
        if (watch != null) {
            watch.endWait();
        }
    }

    /** Returns whether to sample again. */
    private boolean sample() {
        // Outside the lock, since it writes, and a write can complete another.
        return sample(reading && moved.get() == 0 && request.relieveIfStarved());
    }

    /** A client that may not send is not to blame for the wait. */
    private synchronized boolean sample(boolean starved) {
        boolean running = stream.holdsWorker();
        if (ended || !(running || gate.hasClientTimeout)) {
            end();
            return false;
        }
        Write current = write;
        boolean writing = current != null && !current.done;
        long bytes = moved.getAndSet(0) + (current == null ? 0 : current.takeProgress());
        report((reading && !starved) || writing, bytes, running);
        stuckSamples = writing && bytes == 0 && running ? stuckSamples + 1 : 0;
        if (stuckSamples > 0 && stuckSamples % SAMPLES_A_SECOND == 0) {
            gate.runBriefly(cut ? () -> request.socket().close() : this::retryWrite);
        }
        return true;
    }

    private void report(boolean waiting, long bytes, boolean running) {
        // An application that reads on after Jetty's idle timeout begins a new wait.
        if (watch != null && (!waiting || timedOut || holdsThread != running)) {
            watch.endWait();
        }
        timedOut = false;
        if (waiting && (watch == null || holdsThread != running)) {
            holdsThread = running;
            watch = gate.admission.watchClient(running, null, this::cut);
            if (!gate.hasClientTimeout) {
                // A little longer, so that the application gets the failure that Jetty has always given it.
                long idleMillis = stream.getIdleTimeout();
                watch.setTimeout(idleMillis > 0 ? Duration.ofMillis(idleMillis).plusSeconds(1) : NEVER);
            }
        }
        if (watch != null) {
            watch.progress(bytes);
            if (waiting) {
                watch.beginWait();
            }
        }
    }

    /**
     * The kernel calls a socket writable only when a third of its buffer is free, which can be a megabyte. It takes bytes
     * sooner, so trying tells a slow reader from one that has stopped.
     */
    private void retryWrite() {
        if (request.socket() instanceof AbstractEndPoint socket) {
            socket.getWriteFlusher().completeWrite();
        }
    }

    /** If an HTTP/2 write is still stuck a second later, the reset cannot get out either, and the socket is closed. */
    private void cut(SocketTimeoutException why) {
        synchronized (this) {
            if (ended) {
                return;
            }
            cut = true;
            stuckSamples = 0;
        }
        gate.runBriefly(() -> request.cut(why));
    }

    /** One write, whose buffer shows how far it has come. */
    static final class Write implements Callback {
        private final @Nullable ByteBuffer content;
        private final Callback callback;
        private int unreported;
        volatile boolean done;

        Write(@Nullable ByteBuffer content, Callback callback) {
            this.content = content;
            this.callback = callback;
            this.unreported = BufferUtil.length(content);
        }

        private int takeProgress() {
            // Once the write is done, the buffer may be in use for something else.
            int left = done ? 0 : Math.min(unreported, BufferUtil.length(content));
            int progress = unreported - left;
            unreported = left;
            return progress;
        }

        @Override
        public void succeeded() {
            done = true;
            callback.succeeded();
        }

        @Override
        public void failed(Throwable cause) {
            done = true;
            callback.failed(cause);
        }

        @Override
        public InvocationType getInvocationType() {
            return callback.getInvocationType();
        }
    }
}
