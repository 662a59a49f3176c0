package io.threadfirst.netty.internal.http;

import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import io.threadfirst.ShedReason;
import io.threadfirst.netty.internal.channel.Channels;
import io.threadfirst.netty.internal.connection.Connection;
import io.threadfirst.netty.internal.connection.PoolRoundTrip;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One HTTP request's trip to the pool. It ends in exactly one response, or else in a closed channel. */
abstract class HttpCall extends PoolRoundTrip {
    interface Factory {
        HttpCall create(ChannelHandlerContext context, HttpRequest request, Owner owner, @Nullable HeldBytes held);
    }

    interface Owner {
        /** Learns, on the event loop, that a call is about to send the last of its response. */
        void finished(HttpCall call);
    }

    protected final HttpRequest request;
    protected final ChannelHandlerContext context;
    private final Connection connection;
    private final RequestGate gate;
    private final Owner owner;
    /** All of the response that is still to be sent; null if the channel is to be closed instead. */
    private @Nullable LastHttpContent answer;

    private @Nullable UnsentAnswer unsent;

    HttpCall(ChannelHandlerContext context, HttpRequest request, Owner owner, Connection connection, RequestGate gate) {
        super(context.channel(), connection, gate);
        this.connection = connection;
        this.gate = gate;
        this.owner = owner;
        this.context = context;
        this.request = request;
    }

    /** Runs the handler, on the pool, and returns the unsent part of its response. */
    abstract LastHttpContent respond() throws Exception;

    /** Returns what to send after {@link #respond} threw, or null if it is too late to send anything. */
    abstract @Nullable FullHttpResponse recover(Throwable failure);

    /** Takes a piece of the request's body, on the event loop. */
    abstract void receive(HttpContent content);

    /** Learns, on the event loop, that no more of the body will come. */
    abstract void cutOff(IOException why);

    abstract void releaseRequest();

    @Override
    protected final String method() {
        return request.method().name();
    }

    @Override
    protected final @Nullable String header(String name) {
        return request.headers().get(name);
    }

    @Override
    protected final void work() {
        if (connection.memory().isFullOfAnswers(gate) && !gate.isExempt(request.uri())) {
            decline(ShedReason.MEMORY);
            return;
        }
        try {
            answer = respond();
        } catch (Throwable failure) {
            gate.recordFailure();
            answer = recover(failure);
        }
    }

    /** Called by {@link #respond} if it leaves much to be sent; a null timeout is the gate's. */
    final void leavesUnsent(long bytes, @Nullable Duration timeout) {
        unsent = new UnsentAnswer(context.channel(), connection, gate, bytes, timeout);
    }

    /** Logs the handler's failure, and returns the response that tells the client no more than that there was one. */
    final FullHttpResponse internalError(Throwable failure) {
        Channels.LOG.log(Level.WARNING, () -> "the HTTP handler failed on " + context.channel(), failure);
        return Responses.framed(request, Responses.plain(HttpResponseStatus.INTERNAL_SERVER_ERROR));
    }

    @Override
    protected final void finish(@Nullable ShedReason shed) {
        owner.finished(this);
        LastHttpContent last = shed == null ? answer : Responses.shed(request, gate);
        releaseRequest();
        if (last == null) {
            Channels.close(context.channel());
        } else if (last.refCnt() > 0) {
            ChannelFuture write = Responses.write(context, last);
            if (unsent != null) {
                unsent.follow(write);
            }
        } else {
            gate.recordFailure();
            forgetAnswer();
            Responses.send(
                    context,
                    internalError(new IllegalStateException(
                            "the response's content was already released; retain what it shares with the request")));
        }
    }

    @Override
    protected final void discard() {
        releaseRequest();
        ReferenceCountUtil.safeRelease(answer);
        forgetAnswer();
    }

    private void forgetAnswer() {
        if (unsent != null) {
            unsent.end();
        }
    }
}
