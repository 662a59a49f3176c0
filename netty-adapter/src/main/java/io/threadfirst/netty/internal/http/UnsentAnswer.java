package io.threadfirst.netty.internal.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.threadfirst.RequestGate;
import io.threadfirst.netty.internal.channel.Buffers;
import io.threadfirst.netty.internal.channel.Channels;
import io.threadfirst.netty.internal.connection.Connection;
import io.threadfirst.netty.internal.connection.UnsentOutput;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Follows a response that is large enough to matter from its handler's return until the socket has taken it. */
final class UnsentAnswer {
    /** A smaller response takes no more memory than its channel does. */
    static final int WORTH_FOLLOWING = 4 * 1024;
    /** Workers can make these faster than the event loop sends them, so they count from the start. */
    private static final int LARGE = 64 * 1024;

    private final Channel channel;
    private final Connection connection;
    private final RequestGate gate;
    private final long bytes;
    private final @Nullable Duration timeout;
    private @Nullable UnsentOutput counted;

    /** Made on the pool; the rest is for the event loop. */
    UnsentAnswer(Channel channel, Connection connection, RequestGate gate, long bytes, @Nullable Duration timeout) {
        this.channel = channel;
        this.connection = connection;
        this.gate = gate;
        this.bytes = bytes;
        this.timeout = timeout;
        this.counted = bytes >= LARGE ? new UnsentOutput(channel, connection, gate, bytes) : null;
    }

    /** Returns whether a body is direct memory that the application keeps anyway, so that sending it takes none. */
    static boolean isShared(ByteBuf body, HttpRequest request) {
        ByteBuf root = Buffers.root(body);
        if (!body.isDirect()
                || (request instanceof HttpContent own && Buffers.same(Buffers.root(own.content()), root))) {
            return false;
        }
        int references = body.refCnt();
        boolean unreleasable = body.retain().refCnt() == references;
        body.release();
        return unreleasable || root.refCnt() > 1;
    }

    void follow(ChannelFuture write) {
        // Later, because an HTTP/2 connection's flush is a task too.
        if (write.isDone() || !Channels.post(channel, () -> watch(write))) {
            end();
        }
    }

    private void watch(ChannelFuture write) {
        if (!write.isDone()) {
            if (counted == null) {
                counted = new UnsentOutput(channel, connection, gate, bytes);
            }
            counted.watch(timeout);
        }
        write.addListener(done -> end());
    }

    void end() {
        if (counted != null) {
            counted.end();
        }
    }
}
