package io.threadfirst.netty.internal.http2;

import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.threadfirst.netty.internal.channel.Channels;
import io.threadfirst.netty.internal.channel.Outflow;
import io.threadfirst.netty.internal.channel.SocketOutflow;

/** A stream moves with its socket while the client keeps its window open, so one that waits for siblings is not cut. */
final class StreamOutflow implements Outflow {
    /** Below this, what passes a closed connection window is taken for the answers to PINGs. */
    private static final int CONTROL_BYTES = 64;

    private final Http2StreamChannel channel;
    private final Http2Connection connection;
    private final Http2Inflow inflow;
    private final SocketOutflow socket;
    private long windowUpdates;
    private boolean wasOpen;

    StreamOutflow(Http2StreamChannel channel, Http2Connection connection, Http2Inflow inflow) {
        this.channel = channel;
        this.connection = connection;
        this.inflow = inflow;
        this.socket = new SocketOutflow(channel.parent());
        this.windowUpdates = inflow.windowUpdates(channel.stream());
        this.wasOpen = hasWindow(channel.stream().id());
    }

    @Override
    public long poll() {
        long sent = socket.poll();
        long updates = inflow.windowUpdates(channel.stream());
        boolean couldSend = wasOpen || updates != windowUpdates;
        windowUpdates = updates;
        wasOpen = hasWindow(channel.stream().id());
        return couldSend && (sent >= CONTROL_BYTES || hasWindow(0)) ? sent : 0;
    }

    private boolean hasWindow(int id) {
        Http2Stream stream = connection.stream(id);
        return stream != null && connection.remote().flowController().windowSize(stream) > 0;
    }

    @Override
    public void cut() {
        int id = channel.stream().id();
        if (hasWindow(id) && !channel.parent().isWritable()) {
            // It is the socket that the client does not read.
            socket.cut();
            return;
        }
        Channels.close(channel);
        // The codec would keep the stream's data until the reset has been sent.
        Http2Stream stream = connection.stream(id);
        if (stream != null) {
            stream.close();
        }
    }
}
