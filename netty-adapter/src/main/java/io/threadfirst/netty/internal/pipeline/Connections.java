package io.threadfirst.netty.internal.pipeline;

import io.netty.channel.Channel;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.netty.internal.connection.Connection;
import io.threadfirst.netty.internal.http2.Http2ConnectionControl;
import io.threadfirst.netty.internal.http2.Http2Support;

/** Finds the connection that a channel belongs to, whether it is a socket or one of its HTTP/2 streams. */
public final class Connections {
    private Connections() {}

    public static Connection of(Channel channel, Clock clock) {
        if (!Http2Support.isStream(channel)) {
            return Connection.ofSocket(channel, clock);
        }
        Connection connection = Connection.ofSocket(channel.parent(), clock);
        if (connection.streams() == null) {
            connection.setStreams(Http2ConnectionControl.prepare(channel.parent(), clock));
        }
        return connection;
    }
}
