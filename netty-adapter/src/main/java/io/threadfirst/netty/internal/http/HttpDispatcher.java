package io.threadfirst.netty.internal.http;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.ReferenceCountUtil;
import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import io.threadfirst.ShedReason;
import io.threadfirst.netty.BlockingHttpHandler;
import io.threadfirst.netty.StreamingHttpHandler;
import io.threadfirst.netty.internal.channel.Buffers;
import io.threadfirst.netty.internal.channel.ChannelGauges;
import io.threadfirst.netty.internal.channel.Channels;
import io.threadfirst.netty.internal.connection.Connection;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/** Turns the requests of one connection or stream, which reach it one at a time, into calls on the pool. */
public final class HttpDispatcher extends ChannelInboundHandlerAdapter implements Connection.Member, HttpCall.Owner {
    /** A smaller head takes no more memory than its channel does. */
    private static final int LARGE_HEAD_BYTES = 4 * 1024;

    private final Connection connection;
    private final RequestGate gate;
    private final HttpCall.Factory calls;

    @SuppressWarnings("NullAway.Init") // Netty calls handlerAdded first
    private ChannelHandlerContext context;

    private @Nullable HttpCall current;

    private HttpDispatcher(Connection connection, RequestGate gate, HttpCall.Factory calls) {
        this.gate = gate;
        this.connection = connection;
        this.calls = calls;
    }

    /** Returns a dispatcher for requests that an aggregator has made whole. */
    public static HttpDispatcher aggregated(Connection connection, RequestGate gate, BlockingHttpHandler handler) {
        return new HttpDispatcher(
                connection,
                gate,
                (context, request, owner, held) ->
                        new AggregatedCall(context, request, owner, connection, gate, handler));
    }

    /** Returns a dispatcher for requests whose bodies follow in parts. */
    public static HttpDispatcher streaming(
            Connection connection, RequestGate gate, ChannelGauges gauges, StreamingHttpHandler handler) {
        return new HttpDispatcher(
                connection,
                gate,
                (context, request, owner, held) ->
                        new StreamingCall(context, request, owner, connection, gate, gauges, handler, held));
    }

    @Override
    public void handlerAdded(ChannelHandlerContext added) {
        context = added;
        connection.join(this);
        // Not channelInactive, which comes only after the streams that a client opens in place of a cancelled one.
        added.channel().closeFuture().addListener(closed -> clientLeft());
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ignored) {
        connection.leave(this);
        if (current != null) {
            current.cutOff(new IOException("the HTTP handler was removed from the pipeline"));
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext ignored, Object message) {
        if (message instanceof HttpRequest request) {
            dispatch(request);
        } else if (!(message instanceof HttpContent content)) {
            context.fireChannelRead(message);
        } else if (current != null) {
            current.receive(content);
        } else {
            content.release();
        }
    }

    private void dispatch(HttpRequest request) {
        if (!context.channel().isOpen()) {
            ReferenceCountUtil.release(request);
        } else if (request.decoderResult().isFailure()) {
            Responses.send(context, Responses.unusable(request, gate));
            ReferenceCountUtil.release(request);
        } else if (Requests.hasUnknownExpectation(request)) {
            Responses.send(context, Responses.plain(HttpResponseStatus.EXPECTATION_FAILED));
            ReferenceCountUtil.release(request);
        } else {
            call(request);
        }
    }

    private void call(HttpRequest request) {
        int bodyBytes = Buffers.sizeOf(request);
        BodyIntake intake = bodyBytes == 0 && request instanceof HttpContent
                ? null
                : context.pipeline().get(BodyIntake.class);
        HeldBytes held = intake == null ? null : intake.takeShare();
        // A body comes without its share if it did not come straight from the intake.
        long uncounted = (held == null ? bodyBytes : 0) + (gate.isCrowded() ? headBytesToCount(request) : 0);
        if (held == null && uncounted > 0) {
            held = gate.holdBytes();
        }
        HttpCall call = calls.create(context, request, this, held);
        call.hold(held);
        current = call;
        if (held == null || uncounted == 0 || held.tryAdd(uncounted)) {
            call.admit(request.uri());
        } else {
            call.turnAway(ShedReason.MEMORY);
        }
    }

    private long headBytesToCount(HttpRequest request) {
        long bytes = Requests.headBytes(request);
        return bytes < LARGE_HEAD_BYTES || gate.isExempt(request.uri()) ? 0 : bytes;
    }

    @Override
    public void finished(HttpCall call) {
        if (current == call) {
            current = null;
        }
    }

    private void clientLeft() {
        HttpCall call = current;
        if (call != null) {
            call.cutOff(new ClosedChannelException());
            if (call.cancel()) {
                current = null;
                call.discard();
            }
        }
    }

    @Override
    public void serverStopping() {
        if (current != null) {
            current.shedIfWaiting();
        }
    }

    /** A paused HTTP/2 stream outlives its socket until its buffered frames are read. */
    @Override
    public void socketClosed() {
        if (context.channel().isOpen()) {
            Channels.close(context.channel());
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ignored, Throwable failure) {
        Channels.report(context, failure);
        // A request may have been lost on its way here. Later, so that a codec can first close with its own error code.
        // After an upgrade, the new protocol's handlers decide.
        if (!connection.isUpgraded(context.channel())) {
            Channels.post(context.channel(), () -> Channels.close(context.channel()));
        }
    }
}
