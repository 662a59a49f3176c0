package io.threadfirst.netty.internal.http2;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.Http2ResetFrame;
import io.netty.util.ReferenceCountUtil;
import io.threadfirst.RequestGate;
import io.threadfirst.ShedReason;
import io.threadfirst.netty.internal.channel.Channels;
import io.threadfirst.netty.internal.connection.Connection;
import io.threadfirst.netty.internal.http.Responses;

/**
 * Refuses a stream past its connection's limit before its body is buffered, and closes one that is reset. It keeps a
 * stopping server waiting until the stream is answered.
 */
final class Http2StreamGuard extends ChannelInboundHandlerAdapter {
    private final Connection connection;
    private final RequestGate gate;
    private final Runnable beforeBody;
    private boolean refused;
    private boolean released;

    Http2StreamGuard(Connection connection, RequestGate gate, Runnable beforeBody) {
        this.connection = connection;
        this.gate = gate;
        this.beforeBody = beforeBody;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        connection.hold();
        context.channel().closeFuture().addListener(closed -> release());
    }

    private void release() {
        if (!released) {
            released = true;
            connection.release();
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest request) {
            if (!(request instanceof LastHttpContent)
                    && connection.streams() instanceof Http2ConnectionControl control) {
                context.pipeline()
                        .addBefore(context.name(), "threadfirst-early-answer", control.earlyAnswer(this::release));
                beforeBody.run();
            }
            if (connection.hasTooManyStreams()
                    && !(request instanceof LastHttpContent && gate.isExempt(request.uri()))) {
                refused = true;
                gate.recordShed(ShedReason.CONNECTION_LIMIT);
                Responses.send(context, Responses.shed(request, gate));
            }
        }
        if (refused) {
            ReferenceCountUtil.release(message);
        } else {
            context.fireChannelRead(message);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        boolean reset = event instanceof Http2ResetFrame;
        context.fireUserEventTriggered(event);
        // A paused stream would stay open until its buffered frames were read. The codec closes the others first.
        if (reset) {
            Channels.post(context.channel(), () -> Channels.close(context));
        }
    }
}
