package io.threadfirst.netty.internal.http2;

import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2ResetFrame;
import io.netty.util.concurrent.Future;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.netty.internal.channel.ChannelTimer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sees to a stream that is answered while its body is still arriving, so that neither of the codec's guards against
 * floods of resets closes the connection. We do not reset it while the client is sending, since the codec counts a reset
 * of its own for each DATA frame that was on its way. Past the {@link ResetAllowance}, the answer waits for the body's
 * end, which leaves the client nothing to reset.
 */
final class Http2EarlyAnswer extends ChannelDuplexHandler {
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final int MAX_TICKS_WITHHELD = 20;
    /**
     * A client that neither ends nor resets its upload would never get the stream's place back. The wait is long, since
     * one that was only held up goes on sending to every stream that we have reset.
     */
    private static final int SILENT_TICKS_TO_RESET = 40;

    private final ResetAllowance allowance;
    private final Http2Inflow inflow;
    private final Clock clock;
    private final Runnable onSent;
    private @Nullable Runnable withheld;
    private boolean received;
    private boolean resetByClient;
    private int ticks;
    private long connectionFrames;
    private int connectionSilent;

    /** The callback runs when an early answer has been sent. */
    Http2EarlyAnswer(ResetAllowance allowance, Http2Inflow inflow, Clock clock, Runnable onSent) {
        this.allowance = allowance;
        this.inflow = inflow;
        this.clock = clock;
        this.onSent = onSent;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        received |= message instanceof LastHttpContent;
        context.fireChannelRead(message);
        if (received) {
            sendWithheld();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        resetByClient |= event instanceof Http2ResetFrame;
        context.fireUserEventTriggered(event);
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        boolean interim = message instanceof HttpResponse response
                && response.status().codeClass() == HttpStatusClass.INFORMATIONAL;
        if (received
                || interim
                || !(message instanceof LastHttpContent)
                || !context.channel().isOpen()) {
            ChannelFuture unused = context.write(message, promise);
            return;
        }
        connectionFrames = inflow.dataFrames();
        ChannelPromise sent = promise.unvoid().addListener(done -> onSent.run());
        new ChannelTimer(context.channel(), clock).scheduleWithFixedDelay(() -> tick(context, sent), TICK_NANOS);
        withheld = () -> send(context, message, sent);
        context.channel().closeFuture().addListener(closed -> sendWithheld());
        if (!(message instanceof FullHttpResponse) || allowance.hasRoom()) {
            sendWithheld();
        }
    }

    private void send(ChannelHandlerContext context, Object answer, ChannelPromise sent) {
        if (!received) {
            allowance.answeredEarly();
            context.channel().closeFuture().addListener(closed -> allowance.ended(resetByClient));
        }
        ChannelFuture unused = context.writeAndFlush(answer, sent);
    }

    private void sendWithheld() {
        Runnable send = withheld;
        withheld = null;
        if (send != null) {
            send.run();
        }
    }

    private void tick(ChannelHandlerContext context, Future<?> sent) {
        // The silence is the connection's, since on a busy one the stream may only be waiting for its turn.
        connectionSilent = inflow.dataFrames() == connectionFrames ? connectionSilent + 1 : 0;
        connectionFrames = inflow.dataFrames();
        if (connectionSilent > 0 || ++ticks >= MAX_TICKS_WITHHELD) {
            sendWithheld();
        }
        if (connectionSilent >= SILENT_TICKS_TO_RESET && sent.isDone() && !received) {
            context.writeAndFlush(new DefaultHttp2ResetFrame(Http2Error.NO_ERROR))
                    .addListener(ChannelFutureListener.CLOSE);
        }
    }
}
