package io.threadfirst.netty.internal.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.threadfirst.ClientWatch;
import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import io.threadfirst.netty.internal.channel.Channels;
import io.threadfirst.netty.internal.connection.Connection;
import io.threadfirst.netty.internal.connection.SendWait;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts a streaming handler's waits for its client under the pool's watch. */
final class ClientWaits {
    /** A write that waits less is mostly waiting for the event loop, and is not worth watching. */
    private static final int UNWATCHED_MILLIS = 1;

    private final Channel channel;
    private final Connection connection;
    private final RequestGate gate;
    private final @Nullable HeldBytes held;
    private final Consumer<SocketTimeoutException> failReads;
    private volatile @Nullable ClientWatch watch;
    private volatile boolean writing;
    private volatile @Nullable SocketTimeoutException cut;
    private @Nullable Duration timeout;

    ClientWaits(
            Channel channel,
            Connection connection,
            RequestGate gate,
            @Nullable HeldBytes held,
            Consumer<SocketTimeoutException> failReads) {
        this.channel = channel;
        this.connection = connection;
        this.gate = gate;
        this.held = held;
        this.failReads = failReads;
    }

    ClientWatch watch() {
        ClientWatch made = watch;
        if (made == null) {
            made = gate.watchClient(true, held, this::cut);
            watch = made;
        }
        return made;
    }

    private void cut(SocketTimeoutException why) {
        cut = why;
        boolean unread = writing;
        // In one task, so that the handler learns the true reason, and what it answers to that is not sent.
        Runnable giveUp = () -> {
            failReads.accept(why);
            if (unread) {
                connection.cut(channel);
            } else {
                Channels.abort(channel);
            }
        };
        if (!Channels.post(channel, giveUp)) {
            failReads.accept(why);
        }
    }

    void setTimeout(Duration limit) {
        watch().setTimeout(limit);
        timeout = limit;
    }

    /** Returns the handler's own timeout, if it has set one. */
    @Nullable
    Duration timeout() {
        return timeout;
    }

    void progress(int bytes) {
        ClientWatch made = watch;
        if (made != null) {
            made.progress(bytes);
        }
    }

    /** Returns once a write has succeeded. */
    void await(ChannelFuture write) throws IOException, InterruptedException {
        if (!write.await(UNWATCHED_MILLIS, TimeUnit.MILLISECONDS)) {
            awaitWatched(write);
        }
        SocketTimeoutException why = cut;
        if (why != null) {
            throw why;
        }
        if (!write.isSuccess()) {
            throw new IOException("the response could not be sent", write.cause());
        }
    }

    private void awaitWatched(ChannelFuture write) throws InterruptedException {
        ClientWatch timing = watch();
        writing = true;
        timing.beginWait();
        try {
            Channels.post(channel, () -> {
                if (!write.isDone()) {
                    SendWait wait = new SendWait(channel, connection, timing);
                    write.addListener(done -> wait.end());
                }
            });
            // In steps, since a cut cannot fail the write if the event loop has stopped.
            while (!write.isDone() && cut == null) {
                write.await(SendWait.POLL_MILLIS, TimeUnit.MILLISECONDS);
            }
        } finally {
            timing.endWait();
            writing = false;
        }
    }

    static IOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("interrupted while waiting for the client");
    }
}
