package io.threadfirst.netty.internal.channel;

import io.netty.channel.Channel;
import io.netty.util.concurrent.Future;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.time.Timer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs one action at a time on a channel's event loop, after a delay on the pool's clock. Closing the channel cancels the
 * action. Confined to the event loop.
 */
public final class ChannelTimer {
    private final Channel channel;
    private final Timer eventLoop;
    private Timer.@Nullable Task pending;

    public ChannelTimer(Channel channel, Clock clock) {
        this.channel = channel;
        this.eventLoop = clock.bind((action, nanos) -> {
            Future<?> future = channel.eventLoop().schedule(action, nanos, TimeUnit.NANOSECONDS);
            return () -> future.cancel(false);
        });
        channel.closeFuture().addListener(closed -> {
            if (pending != null) {
                pending.cancel();
            }
        });
    }

    /** Call it only when no action is pending. It does nothing on a closed channel. */
    public void schedule(Runnable action, long delayNanos) {
        if (!channel.closeFuture().isDone()) {
            pending = eventLoop.schedule(action, delayNanos);
        }
    }

    /** Runs {@code action} with a delay of {@code periodNanos} before each run, until the channel closes. */
    public void scheduleWithFixedDelay(Runnable action, long periodNanos) {
        schedule(
                () -> {
                    action.run();
                    scheduleWithFixedDelay(action, periodNanos);
                },
                periodNanos);
    }
}
