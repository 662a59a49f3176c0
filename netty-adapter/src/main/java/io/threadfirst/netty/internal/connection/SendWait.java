package io.threadfirst.netty.internal.connection;

import io.netty.channel.Channel;
import io.netty.util.concurrent.Future;
import io.threadfirst.ClientWatch;
import io.threadfirst.netty.internal.channel.Outflow;
import java.util.concurrent.TimeUnit;

/** Tells a watch how much the client takes while a write waits for it. Confined to the event loop. */
public final class SendWait {
    public static final int POLL_MILLIS = 200;

    private final Future<?> timer;

    public SendWait(Channel channel, Connection connection, ClientWatch watch) {
        Outflow outflow = connection.outflow(channel);
        timer = channel.eventLoop()
                .scheduleWithFixedDelay(
                        () -> watch.progress(outflow.poll()), POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    public void end() {
        timer.cancel(false);
    }
}
