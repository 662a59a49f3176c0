package io.threadfirst.netty.internal.connection;

import io.netty.channel.Channel;
import io.netty.channel.socket.DatagramChannel;
import io.threadfirst.RequestGate;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A channel whose replies have piled up, so that its messages wait for the peer to read. Confined to the event loop. */
public final class WriteStall {
    private final Channel channel;
    private final Connection connection;
    private final RequestGate gate;
    private final @Nullable Duration timeout;
    private @Nullable UnsentOutput unsent;

    /** A null timeout is the gate's. */
    public WriteStall(Channel channel, Connection connection, RequestGate gate, @Nullable Duration timeout) {
        this.timeout = timeout;
        this.channel = channel;
        this.connection = connection;
        this.gate = gate;
    }

    /** Starts counting and timing, if the channel is not writable, with at most so many bytes counted. */
    public void begin(long mostBytes) {
        if (unsent == null && !channel.isWritable() && channel.isActive() && !(channel instanceof DatagramChannel)) {
            unsent = new UnsentOutput(channel, connection, gate, Math.min(mostBytes, channel.bytesBeforeWritable()));
            unsent.watch(timeout);
        }
    }

    public void end() {
        if (unsent != null) {
            unsent.end();
            unsent = null;
        }
    }
}
