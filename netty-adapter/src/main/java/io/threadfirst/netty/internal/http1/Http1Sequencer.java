package io.threadfirst.netty.internal.http1;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMessageDecoderResult;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import io.threadfirst.netty.internal.channel.Channels;
import io.threadfirst.netty.internal.channel.HalfClosure;
import io.threadfirst.netty.internal.channel.Inbox;
import io.threadfirst.netty.internal.channel.LingeringClose;
import io.threadfirst.netty.internal.connection.Connection;
import io.threadfirst.netty.internal.connection.WriteStall;
import org.jspecify.annotations.Nullable;

/**
 * Lets an HTTP/1.x connection's requests through one at a time, and decides when the connection ends. It sits right
 * after the codec and watches the responses go by, so every handler behind it answers in turn: an aggregator's 413 or
 * {@code 100 Continue} and a WebSocket handshake as much as the pool.
 */
final class Http1Sequencer extends ChannelDuplexHandler implements Connection.Member {
    private final Connection connection;
    private final Inbox inbox;
    private final WriteStall stall;
    private final Runnable beforeBody;
    private final boolean strictDecoder;

    private @Nullable Http1Exchange current;
    /** The head of a request whose empty end the decoder is about to deliver. */
    private @Nullable HttpRequest bodiless;

    private boolean holding;
    private boolean advancing;
    /** Requests that have not begun to arrive will not be served. */
    private boolean lastHasArrived;

    private boolean discarding;
    private boolean closing;

    /** Null until the first request, since the connection may yet turn out to speak HTTP/2. */
    private @Nullable Channel channel;

    private boolean ownsHalfClosure;

    Http1Sequencer(Connection connection, Inbox inbox, WriteStall stall, Runnable beforeBody, boolean strictDecoder) {
        this.connection = connection;
        this.inbox = inbox;
        this.stall = stall;
        this.beforeBody = beforeBody;
        this.strictDecoder = strictDecoder;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        HttpRequest head = bodiless;
        bodiless = null;
        if (head != null && message == LastHttpContent.EMPTY_LAST_CONTENT) {
            arrive(context, whole(head));
            return;
        }
        if (head != null) {
            arrive(context, head);
        }
        if (message instanceof HttpRequest request && goesWhole(request)) {
            bodiless = request;
        } else if (message instanceof HttpObject part) {
            arrive(context, part);
        } else {
            context.fireChannelRead(message);
        }
    }

    /**
     * A request without a body goes on as one message. That spares the aggregator its work, and a WebSocket handshake
     * needs it: given only the head, it would wait next to the codec for an end that has already gone by. Other upgrades
     * stay in parts, because {@code HttpServerUpgradeHandler} ignores whole requests.
     */
    private static boolean goesWhole(HttpRequest request) {
        String upgrade = request.headers().get(HttpHeaderNames.UPGRADE);
        return !endsRequest(request)
                && (upgrade == null || HttpHeaderValues.WEBSOCKET.contentEqualsIgnoreCase(upgrade))
                && HttpUtil.getContentLength(request, 0L) == 0
                && !request.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)
                && !request.headers().contains(HttpHeaderNames.EXPECT);
    }

    private static FullHttpRequest whole(HttpRequest head) {
        FullHttpRequest request = new DefaultFullHttpRequest(
                head.protocolVersion(),
                head.method(),
                head.uri(),
                Unpooled.EMPTY_BUFFER,
                head.headers(),
                EmptyHttpHeaders.INSTANCE);
        request.setDecoderResult(head.decoderResult());
        return request;
    }

    private void arrive(ChannelHandlerContext context, HttpObject part) {
        if (part instanceof HttpRequest request) {
            if (channel == null) {
                channel = context.channel();
                ownsHalfClosure = HalfClosure.allow(channel, () -> inputEnded(context));
                connection.join(this);
            }
            if (!endsRequest(request)) {
                RequestFraming.check(request);
            }
            discarding |= lastHasArrived || (current != null && connection.isStopping());
        }
        if (discarding) {
            ReferenceCountUtil.release(part);
            return;
        }
        if (inbox.isEmpty() && mayPass(context, part)) {
            pass(context, part);
        } else {
            inbox.add(part, part.decoderResult() instanceof HttpMessageDecoderResult head ? head.totalSize() : 0);
            setHolding(true);
            watchIfStalled();
        }
    }

    /** A large response is counted by its call, so this counts only what small ones can add up to. */
    private void watchIfStalled() {
        if (current == null && !inbox.isEmpty()) {
            stall.begin(Inbox.MAX_BYTES / 4);
        }
    }

    private static boolean endsRequest(HttpObject part) {
        return part instanceof LastHttpContent || part.decoderResult().isFailure();
    }

    /** Responses would pile up without limit if requests were served while the client is not reading. */
    private boolean mayPass(ChannelHandlerContext context, Object part) {
        return !(part instanceof HttpRequest)
                || (current == null && context.channel().isWritable());
    }

    private void pass(ChannelHandlerContext context, HttpObject part) {
        if (part instanceof HttpRequest request) {
            current = new Http1Exchange(
                    request, RequestFraming.mayHaveHadLength(request, strictDecoder), connection.getClock());
            setHolding(true);
            stall.end();
            if (!endsRequest(request)) {
                beforeBody.run();
            }
        }
        Http1Exchange exchange = current;
        boolean ends = exchange != null && !exchange.isReceived() && endsRequest(part);
        boolean wasAnswered = exchange != null && exchange.isAnswered();
        if (exchange != null && ends) {
            exchange.received(part.decoderResult().isSuccess());
        }
        context.fireChannelRead(part);
        if (exchange != null && ends && wasAnswered) {
            end(context, exchange);
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        Http1Exchange exchange = current;
        boolean upgrading = false;
        if (exchange != null && message instanceof HttpResponse response) {
            upgrading = response.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS);
            if (response.status().codeClass() != HttpStatusClass.INFORMATIONAL) {
                exchange.respond(response, isFinal());
                if (!exchange.keepsAlive() && !exchange.isClientDone()) {
                    // Already now, because an aggregator closes the channel itself after its 413.
                    LingeringClose.arrange(context.channel(), connection.getClock(), !exchange.isReceived());
                }
            } else if (response.status().equals(HttpResponseStatus.CONTINUE)) {
                exchange.bodyInvited();
            }
        }
        boolean last = message instanceof LastHttpContent;
        ChannelFuture unused = context.write(message, promise);
        if (upgrading) {
            // What follows was decoded as HTTP but is not.
            inbox.clear();
            connection.upgraded();
            context.pipeline().remove(this);
        } else if (last && exchange != null && exchange.isResponding() && !exchange.isAnswered()) {
            answered(context, exchange);
        }
    }

    private boolean isFinal() {
        return inbox.isEmpty() && (lastHasArrived || connection.isStopping());
    }

    private void answered(ChannelHandlerContext context, Http1Exchange exchange) {
        exchange.answered();
        if (exchange.isReceived() || !exchange.keepsAlive() || isFinal()) {
            end(context, exchange);
        }
    }

    private void end(ChannelHandlerContext context, Http1Exchange exchange) {
        if (!exchange.keepsAlive() || isFinal()) {
            close(context.channel());
            return;
        }
        current = null;
        if (inbox.isEmpty()) {
            setHolding(false);
        } else {
            // Later, because the handlers behind this one are still inside their write.
            Channels.post(context.channel(), () -> advance(context));
        }
    }

    private void close(Channel socket) {
        if (closing) {
            return;
        }
        closing = true;
        discarding = true;
        if (current == null || !current.isClientDone()) {
            LingeringClose.arrange(socket, connection.getClock(), current != null && !current.isReceived());
        }
        inbox.clear();
        Channels.post(socket, () -> Channels.closeWhenSent(socket));
    }

    /** The rest of an upload that has its answer is not worth waiting for. */
    @Override
    public void serverStopping() {
        if (channel != null && current != null && current.isAnswered() && inbox.isEmpty()) {
            close(channel);
        }
    }

    private void advance(ChannelHandlerContext context) {
        if (advancing || inbox.isEmpty() || !mayPass(context, inbox.first())) {
            watchIfStalled();
            return;
        }
        advancing = true;
        try {
            do {
                inbox.takeInto(part -> pass(context, (HttpObject) part));
            } while (!inbox.isEmpty() && mayPass(context, inbox.first()));
        } finally {
            advancing = false;
        }
        inbox.resumeIfRoom();
        context.fireChannelReadComplete();
        closeIfStarved(context);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (current == null && !inbox.isEmpty()) {
            Channels.post(context.channel(), () -> advance(context));
        }
        context.fireChannelWritabilityChanged();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent && !ownsHalfClosure) {
            inputEnded(context);
        }
        context.fireUserEventTriggered(event);
    }

    private void inputEnded(ChannelHandlerContext context) {
        expectNoMore(context);
        if (current == null || closing) {
            return;
        }
        if (!current.isResponding()) {
            DepartureProbe.start(context.pipeline());
        } else if (ownsHalfClosure && current.isWellIntoStreaming()) {
            close(context.channel());
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        // The codec has given up, but the requests that it did decode can still be answered.
        if (failure instanceof DecoderException && current != null) {
            Channels.LOG.log(System.Logger.Level.DEBUG, () -> "no more requests on " + context.channel(), failure);
            expectNoMore(context);
        } else {
            context.fireExceptionCaught(failure);
        }
    }

    private void expectNoMore(ChannelHandlerContext context) {
        lastHasArrived = true;
        closeIfStarved(context);
    }

    /** Closes if all that is left to do is to wait for bytes that will never come. */
    private void closeIfStarved(ChannelHandlerContext context) {
        if (lastHasArrived && inbox.isEmpty() && (current == null || !current.isReceived())) {
            close(context.channel());
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        discarding = true;
        inbox.clear();
        stall.end();
        context.fireChannelInactive();
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        current = null;
        stall.end();
        connection.leave(this);
        if (ownsHalfClosure) {
            HalfClosure.forbid(context.channel());
        }
        inbox.drainTo(context::fireChannelRead);
        setHolding(false);
    }

    private void setHolding(boolean hold) {
        if (hold != holding) {
            holding = hold;
            if (hold) {
                connection.hold();
            } else {
                connection.release();
            }
        }
    }
}
