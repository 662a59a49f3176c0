package io.threadfirst.netty.internal.http;

import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import io.threadfirst.RequestGate;
import io.threadfirst.netty.BlockingHttpHandler;
import io.threadfirst.netty.internal.connection.Connection;
import java.io.IOException;
import java.util.Objects;

/** A call whose request and response are each one message. */
final class AggregatedCall extends HttpCall {
    private final BlockingHttpHandler handler;

    AggregatedCall(
            ChannelHandlerContext context,
            HttpRequest request,
            Owner owner,
            Connection connection,
            RequestGate gate,
            BlockingHttpHandler handler) {
        super(context, request, owner, connection, gate);
        this.handler = handler;
    }

    @Override
    LastHttpContent respond() throws Exception {
        FullHttpResponse response = Objects.requireNonNull(
                handler.handle(context.channel(), (FullHttpRequest) request), "the handler returned no response");
        try {
            Responses.checkFinal(response);
            response = Responses.framed(request, response);
            int bytes = response.content().readableBytes();
            if (bytes >= UnsentAnswer.WORTH_FOLLOWING) {
                leavesUnsent(UnsentAnswer.isShared(response.content(), request) ? 0 : bytes, null);
            }
            return response;
        } catch (RuntimeException unusable) {
            ReferenceCountUtil.safeRelease(response);
            throw unusable;
        }
    }

    @Override
    FullHttpResponse recover(Throwable failure) {
        return internalError(failure);
    }

    @Override
    void receive(HttpContent content) {
        content.release();
    }

    @Override
    void cutOff(IOException why) {}

    @Override
    void releaseRequest() {
        ReferenceCountUtil.safeRelease(request);
    }
}
