package io.threadfirst.netty.internal.connection;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import io.threadfirst.GateOptions;
import io.threadfirst.RequestGate;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.netty.internal.channel.Channels;
import io.threadfirst.netty.internal.channel.LingeringClose;
import io.threadfirst.netty.internal.channel.Outflow;
import io.threadfirst.netty.internal.channel.SocketOutflow;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the handlers of one socket, and of its HTTP/2 streams, share: the limit on their work and their graceful stop.
 * Confined to the event loop, except where a method says otherwise.
 */
public final class Connection implements ServerConnections.Stoppable {
    private static final AttributeKey<Connection> KEY = AttributeKey.valueOf(Connection.class, "connection");
    /** The most that Netty reads from a socket at once, by default. */
    private static final int READ_BYTES = 64 * 1024;

    /** A handler whose work may be waiting in the pool. */
    public interface Member {
        void serverStopping();

        default void socketClosed() {}
    }

    /** The control over a socket's streams, where it has any. */
    public interface Streams {
        /** Returns how many streams may be open. */
        int limit();

        int openCount();

        /** Returns how many bytes a client may send on a stream that is not being read. */
        int window();

        Outflow outflow(Channel stream);

        /** Tells the client to open no more, and closes the socket once all are answered and it has fallen silent. */
        void goAway(BooleanSupplier allAnswered);

        /** Learns, after {@link #goAway}, that no stream is left to answer for now. */
        void drained();
    }

    private final Channel socket;
    private final ServerConnections server;
    private final Clock clock;
    private final Set<Member> members = new HashSet<>();
    private @Nullable Streams streams;
    private @Nullable StreamLimits limits;
    private int holds;
    private boolean upgraded;
    private boolean stopped;
    private boolean inputEnded;
    private boolean closing;

    private Connection(Channel socket, ServerConnections server, Clock clock) {
        this.socket = socket;
        this.server = server;
        this.clock = clock;
    }

    /** Returns the connection of a socket, which must not be an HTTP/2 stream. The first call sets its clock. */
    public static Connection ofSocket(Channel socket, Clock clock) {
        Connection connection = socket.attr(KEY).get();
        if (connection == null) {
            connection = new Connection(
                    socket, ServerConnections.of(socket.parent() == null ? socket : socket.parent()), clock);
            socket.attr(KEY).set(connection);
            connection.open();
        }
        return connection;
    }

    private void open() {
        server.add(this);
        socket.closeFuture().addListener(closed -> {
            List.copyOf(members).forEach(Member::socketClosed);
            settle();
        });
    }

    public Clock getClock() {
        return clock;
    }

    public void join(Member member) {
        members.add(member);
    }

    public void leave(Member member) {
        members.remove(member);
    }

    public @Nullable Streams streams() {
        return streams;
    }

    public boolean isMultiplexed() {
        return streams != null;
    }

    /** Returns null unless the socket has streams. */
    @Nullable
    StreamLimits limits() {
        return limits;
    }

    /** Returns the gate that a handler should use in place of its own, which has the given pool and options. */
    public RequestGate gateFor(ThreadFirstExecutor pool, GateOptions options, RequestGate own) {
        return limits == null ? own : limits.gateFor(pool, options, own);
    }

    /** Returns the socket's allocator, which its streams do not inherit. */
    public ByteBufAllocator allocator() {
        return socket.alloc();
    }

    /** For any thread. */
    public ServerMemory memory() {
        return server.memory();
    }

    /** Returns how many more bytes can arrive on a channel once it is paused. */
    public int window() {
        return streams == null ? READ_BYTES : streams.window();
    }

    Outflow outflow(Channel channel) {
        return streams == null || channel == socket ? new SocketOutflow(socket) : streams.outflow(channel);
    }

    /** Gives up on a channel whose peer does not read; from any thread. */
    public void cut(Channel channel) {
        Channels.post(socket, () -> outflow(channel).cut());
    }

    public void setStreams(Streams streams) {
        this.streams = streams;
        limits = new StreamLimits(streams::limit);
        if (stopped) {
            streams.goAway(() -> holds == 0);
        }
    }

    public void upgraded() {
        upgraded = true;
    }

    /** Returns whether a channel has left HTTP/1.1 for another protocol; the streams of an upgraded socket have not. */
    public boolean isUpgraded(Channel channel) {
        return upgraded && channel == socket;
    }

    public boolean isStopping() {
        return server.isStopping();
    }

    public boolean hasTooManyStreams() {
        return streams != null && streams.openCount() > streams.limit();
    }

    /** Keeps a stopping server from closing the connection until {@link #release}. */
    public void hold() {
        holds++;
    }

    public void release() {
        holds--;
        settle();
    }

    private void settle() {
        if (holds > 0) {
            return;
        }
        if (socket.closeFuture().isDone()) {
            forget();
        } else if (stopped && streams != null) {
            // Later, as below, because the last hold can be released from inside a write or a flush.
            Channels.post(socket, streams::drained);
        } else if ((stopped || inputEnded) && !closing) {
            closing = true;
            Channels.post(socket, () -> LingeringClose.closeWhenSent(socket, clock));
        }
    }

    /** Closes a socket whose peer has shut its output, once nothing holds it. */
    public void inputEnded() {
        inputEnded = true;
        settle();
    }

    @Override
    public void stop() {
        if (!Channels.post(socket, this::beginStop)) {
            forget();
        }
    }

    private void beginStop() {
        if (stopped) {
            return;
        }
        stopped = true;
        hold();
        if (streams != null) {
            streams.goAway(() -> holds == 0);
        }
        List.copyOf(members).forEach(Member::serverStopping);
        release();
    }

    @Override
    public void abort() {
        Channels.abort(socket);
    }

    /** Tells a stopping server not to wait for this connection; from any thread. */
    void forget() {
        server.remove(this);
    }
}
