package io.threadfirst.netty.internal.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import io.threadfirst.netty.StreamingExchange;
import io.threadfirst.netty.StreamingHttpHandler;
import io.threadfirst.netty.internal.channel.ChannelGauges;
import io.threadfirst.netty.internal.channel.Channels;
import io.threadfirst.netty.internal.connection.Connection;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call that starts when the request's headers arrive, and moves both bodies through blocking streams. */
final class StreamingCall extends HttpCall implements StreamingExchange {
    private final StreamingHttpHandler handler;
    private final ClientWaits waits;
    private final RequestBody requestBody;
    private @Nullable ResponseBody responseBody;
    private boolean continueOwed;

    StreamingCall(
            ChannelHandlerContext context,
            HttpRequest request,
            Owner owner,
            Connection connection,
            RequestGate gate,
            ChannelGauges gauges,
            StreamingHttpHandler handler,
            @Nullable HeldBytes held) {
        super(context, request, owner, connection, gate);
        this.handler = handler;
        this.waits = new ClientWaits(context.channel(), connection, gate, held, this::cutOff);
        long length = held == null || request instanceof HttpContent ? 0 : Requests.bodyLength(request);
        this.requestBody = new RequestBody(
                context.channel(),
                connection.allocator(),
                gauges,
                waits,
                this::inviteBody,
                held,
                RequestBody.roomFor(length, connection.window()));
        this.continueOwed = HttpUtil.is100ContinueExpected(request);
        if (request instanceof HttpContent whole) {
            requestBody.add(whole);
        }
    }

    @Override
    public Channel channel() {
        return context.channel();
    }

    @Override
    public HttpRequest request() {
        return request;
    }

    @Override
    public InputStream body() {
        return requestBody;
    }

    @Override
    public OutputStream respond(HttpResponse response) throws IOException {
        try {
            if (responseBody != null) {
                throw new IllegalStateException("respond was already called for this request");
            }
            Responses.checkFinal(Objects.requireNonNull(response, "response"));
            ResponseBody body = new ResponseBody(context, request, response, waits);
            responseBody = body;
            if (response instanceof FullHttpResponse full) {
                full.content().readBytes(body, full.content().readableBytes());
            }
            return body;
        } finally {
            ReferenceCountUtil.release(response);
        }
    }

    @Override
    public void setTimeout(Duration timeout) {
        waits.setTimeout(timeout);
    }

    private void inviteBody() {
        if (continueOwed && !isCommitted()) {
            Responses.send(context, new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
        }
        continueOwed = false;
    }

    private boolean isCommitted() {
        return responseBody != null && responseBody.isCommitted();
    }

    @Override
    LastHttpContent respond() throws Exception {
        handler.handle(this);
        if (responseBody == null) {
            throw new IllegalStateException("the handler returned without calling respond");
        }
        LastHttpContent last = responseBody.end();
        int unsent = responseBody.unsentBytes();
        if (unsent >= UnsentAnswer.WORTH_FOLLOWING) {
            leavesUnsent(unsent, waits.timeout());
        }
        return last;
    }

    @Override
    @Nullable
    FullHttpResponse recover(Throwable failure) {
        boolean clientsFault = requestBody.hasFailed() || (responseBody != null && responseBody.hasFailed());
        if (responseBody != null) {
            responseBody.close();
        }
        FullHttpResponse response;
        if (clientsFault) {
            Channels.LOG.log(Level.DEBUG, () -> "the client broke off on " + channel(), failure);
            response = Responses.malformed(failure);
        } else {
            response = internalError(failure);
        }
        if (isCommitted()) {
            response.release();
            return null;
        }
        return response;
    }

    @Override
    void receive(HttpContent content) {
        requestBody.add(content);
    }

    @Override
    void cutOff(IOException why) {
        requestBody.fail(why);
    }

    @Override
    void releaseRequest() {
        requestBody.discard();
    }
}
