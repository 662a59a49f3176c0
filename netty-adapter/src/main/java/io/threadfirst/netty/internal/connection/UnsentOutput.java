package io.threadfirst.netty.internal.connection;

import io.netty.channel.Channel;
import io.threadfirst.ClientWatch;
import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Output that no thread waits for. It counts in the byte budget, and a peer that does not take it is cut off. Any thread
 * may create it; the rest is for the event loop.
 */
public final class UnsentOutput {
    private final Channel channel;
    private final Connection connection;
    private final RequestGate gate;
    private final HeldBytes held;
    private @Nullable ClientWatch watch;
    private @Nullable SendWait wait;
    private boolean ended;

    public UnsentOutput(Channel channel, Connection connection, RequestGate gate, long bytes) {
        this.channel = channel;
        this.connection = connection;
        this.gate = gate;
        this.held = gate.holdBytes();
        held.add(bytes);
        connection.memory().addUnsentAnswers(1);
    }

    /** Starts timing the peer; a null timeout is the gate's. */
    public void watch(@Nullable Duration timeout) {
        ClientWatch started = gate.watchClient(false, held, why -> connection.cut(channel));
        if (timeout != null) {
            started.setTimeout(timeout);
        }
        watch = started;
        wait = new SendWait(channel, connection, started);
        started.beginWait();
    }

    public void end() {
        if (ended) {
            return;
        }
        ended = true;
        if (watch != null && wait != null) {
            watch.endWait();
            wait.end();
        }
        held.close();
        connection.memory().addUnsentAnswers(-1);
    }
}
