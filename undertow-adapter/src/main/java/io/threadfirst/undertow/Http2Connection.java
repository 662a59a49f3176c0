package io.threadfirst.undertow;

import io.threadfirst.GateConnection;
import io.undertow.protocols.http2.Http2Channel;
import io.undertow.server.protocol.http2.Http2ServerConnection;
import org.jspecify.annotations.Nullable;
import org.xnio.ChannelListener;

/**
 * What one gate keeps for one HTTP/2 connection. It stands in front of the connection's receive listener, where it sees
 * each frame coming, and where a request finds it without a lock.
 */
final class Http2Connection implements ChannelListener<Http2Channel> {
    final GateConnection limits;
    final Http2Buffers buffers;
    final Http2Farewell farewell;

    // Only the I/O thread uses these.
    /** Shed answers that the client has no window for yet. */
    int unsentAnswers;
    /** Shed requests whose bodies are still to come. */
    int discards;

    private final GateHandler owner;
    private final ChannelListener<? super Http2Channel> next;

    private Http2Connection(GateHandler owner, Http2Channel channel, ChannelListener<? super Http2Channel> next) {
        int maxStreams = channel.getReceiveMaxConcurrentStreams();
        this.limits = owner.gate.connection(maxStreams > 0 ? maxStreams : Integer.MAX_VALUE);
        this.buffers = new Http2Buffers(channel, owner.gate);
        this.farewell = new Http2Farewell(channel, owner.clock);
        this.owner = owner;
        this.next = next;
    }

    static Http2Connection of(Http2ServerConnection stream, GateHandler owner) {
        Http2Channel channel = Http2Streams.connectionOf(stream);
        Http2Connection known = find(channel, owner);
        return known != null ? known : attach(channel, owner);
    }

    /** A connection's requests may go through several gates, one for each deployment. */
    private static @Nullable Http2Connection find(Http2Channel channel, GateHandler owner) {
        Object listener = receiveSetter(channel).get();
        while (listener instanceof Http2Connection connection) {
            if (connection.owner == owner) {
                return connection;
            }
            listener = connection.next;
        }
        return null;
    }

    private static Http2Connection attach(Http2Channel channel, GateHandler owner) {
        Http2Connection connection;
        // Behind a handler that dispatches, a connection's first requests come on several threads.
        synchronized (channel) {
            Http2Connection known = find(channel, owner);
            if (known != null) {
                return known;
            }
            connection =
                    new Http2Connection(owner, channel, receiveSetter(channel).get());
            receiveSetter(channel).set(connection);
        }
        owner.linger.add(connection.farewell);
        channel.addCloseTask(closed -> connection.closed());
        if (!channel.isOpen()) {
            connection.closed();
        }
        return connection;
    }

    private static SimpleSetter<Http2Channel> receiveSetter(Http2Channel channel) {
        return (SimpleSetter<Http2Channel>) channel.getReceiveSetter();
    }

    @Override
    public void handleEvent(Http2Channel channel) {
        buffers.makeRoomForRead();
        if (!farewell.receive()) {
            next.handleEvent(channel);
        }
    }

    private void closed() {
        owner.linger.remove(farewell);
        buffers.close();
    }
}
