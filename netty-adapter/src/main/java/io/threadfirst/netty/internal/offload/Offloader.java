package io.threadfirst.netty.internal.offload;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DatagramChannel;
import io.netty.util.ReferenceCountUtil;
import io.threadfirst.GateOptions;
import io.threadfirst.RequestGate;
import io.threadfirst.ShedReason;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.netty.BlockingMessageHandler;
import io.threadfirst.netty.OnShed;
import io.threadfirst.netty.ShedMessage;
import io.threadfirst.netty.internal.channel.Buffers;
import io.threadfirst.netty.internal.channel.ChannelGauges;
import io.threadfirst.netty.internal.channel.HalfClosure;
import io.threadfirst.netty.internal.channel.Inbox;
import io.threadfirst.netty.internal.channel.LingeringClose;
import io.threadfirst.netty.internal.connection.Connection;
import io.threadfirst.netty.internal.connection.PoolRoundTrip;
import io.threadfirst.netty.internal.connection.WriteStall;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives one channel's messages to a blocking handler, one at a time. Its state is confined to the event loop. */
public final class Offloader<T> extends ChannelInboundHandlerAdapter implements Connection.Member {
    /** In other protocols a peer may pause for as long as it likes, so it is cut only when others need its bytes. */
    private static final Duration NO_TIMEOUT = Duration.ofDays(36_500);

    /** Stands in the inbox for a message that was let go for want of memory. */
    private enum Gap {
        INSTANCE
    }

    private final ThreadFirstExecutor pool;
    private final ChannelGauges gauges;
    private final Function<Channel, Connection> connections;
    /** Given from outside, because the event's constructor is no part of the API. */
    private final BiFunction<Object, ShedReason, ShedMessage> shedEvents;

    private final Class<T> type;
    private final BlockingMessageHandler<? super T> handler;
    /** Null leaves the choice to the kind of connection. */
    private final @Nullable OnShed onShed;

    @SuppressWarnings("NullAway.Init") // Netty calls handlerAdded first
    private ChannelHandlerContext context;

    @SuppressWarnings("NullAway.Init")
    private Connection connection;

    @SuppressWarnings("NullAway.Init")
    private Inbox inbox;

    @SuppressWarnings("NullAway.Init")
    private WriteStall stall;

    private RequestGate gate;
    private @Nullable Delivery current;
    private boolean advancing;
    private boolean started;
    private boolean ownsHalfClosure;
    private boolean inputHasEnded;
    /** Set once a shed message has left a gap in the stream. */
    private @Nullable ShedReason broken;

    public Offloader(
            ThreadFirstExecutor pool,
            RequestGate gate,
            ChannelGauges gauges,
            Function<Channel, Connection> connections,
            BiFunction<Object, ShedReason, ShedMessage> shedEvents,
            Class<T> type,
            BlockingMessageHandler<? super T> handler,
            @Nullable OnShed onShed) {
        this.pool = pool;
        this.gate = gate;
        this.gauges = gauges;
        this.connections = connections;
        this.shedEvents = shedEvents;
        this.type = type;
        this.handler = handler;
        this.onShed = onShed;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext added) {
        context = added;
        inbox = new Inbox(added.channel(), gate, gauges);
        if (added.executor() != added.channel().eventLoop()) {
            throw new IllegalStateException("an offloading handler must be added without an EventExecutorGroup");
        }
        connection = connections.apply(added.channel());
        gate = connection.gateFor(pool, GateOptions.defaults(), gate);
        stall = new WriteStall(added.channel(), connection, gate, NO_TIMEOUT);
        connection.join(this);
        if (connection.isMultiplexed()) {
            added.channel().closeFuture().addListener(closed -> {
                if (current != null) {
                    current.countIfCancelled();
                }
            });
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext ignored, Object message) {
        if (isIdle() && canTake(message)) {
            take(message, false);
            return;
        }
        if (Buffers.sizeOf(message) <= Inbox.MAX_BYTES || !type.isInstance(message) || !closesOnShed()) {
            inbox.add(message);
        } else if (!inbox.offer(message)) {
            ReferenceCountUtil.release(message);
            inbox.add(Gap.INSTANCE);
        }
        if (current == null) {
            stall.begin(Long.MAX_VALUE);
        }
    }

    private boolean closesOnShed() {
        return (onShed == null || onShed == OnShed.CLOSE) && !(context.channel() instanceof DatagramChannel);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext ignored, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded();
        } else {
            context.fireUserEventTriggered(event);
        }
    }

    private void inputEnded() {
        if (inputHasEnded) {
            return;
        }
        inputHasEnded = true;
        if (isIdle()) {
            passOn(ChannelInputShutdownEvent.INSTANCE);
            return;
        }
        // The end of the input must not overtake the messages before it.
        inbox.add(ChannelInputShutdownEvent.INSTANCE);
        if (ownsHalfClosure) {
            HalfClosure.limit(context.channel(), connection.getClock());
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ignored) {
        if (context.channel().isWritable()) {
            stall.end();
        }
        advance();
        context.fireChannelWritabilityChanged();
    }

    @Override
    public void channelInactive(ChannelHandlerContext ignored) {
        stall.end();
        advance();
        context.fireChannelInactive();
    }

    @Override
    public void serverStopping() {
        if (current != null) {
            current.shedIfWaiting();
        }
        advance();
    }

    /** A closed channel's messages are still handled here. An open channel's belong to the next handler. */
    @Override
    public void handlerRemoved(ChannelHandlerContext ignored) {
        if (connection == null) {
            return;
        }
        connection.leave(this);
        stall.end();
        if (!context.channel().isOpen()) {
            return;
        }
        if (ownsHalfClosure) {
            ownsHalfClosure = false;
            HalfClosure.forbid(context.channel());
        }
        Delivery delivery = current;
        if (delivery != null && delivery.withdraw()) {
            current = null;
            passOn(delivery.message);
        }
        inbox.drainTo(this::passOn);
        context.fireChannelReadComplete();
    }

    private boolean isIdle() {
        return current == null && inbox.isEmpty();
    }

    /** Replies would pile up without limit if messages were handled while the peer is not reading. */
    private boolean canTake(Object message) {
        Channel channel = context.channel();
        return channel.isWritable() || !channel.isActive() || connection.isStopping() || !type.isInstance(message);
    }

    private void take(Object message, boolean waited) {
        if (message == Gap.INSTANCE) {
            passOn(message);
        } else if (broken != null) {
            if (type.isInstance(message)) {
                gate.recordShed(broken);
            }
            ReferenceCountUtil.release(message);
        } else if (type.isInstance(message) && !(message instanceof ChannelInputShutdownEvent)) {
            if (!started) {
                started = true;
                // A WebSocket has a closing handshake, so a peer that ends its output without one has left.
                ownsHalfClosure = !context.isRemoved()
                        && !connection.isUpgraded(context.channel())
                        && HalfClosure.allow(context.channel(), this::inputEnded);
            }
            current = new Delivery(type.cast(message));
            boolean forced = onShed == null ? connection.isUpgraded(context.channel()) : onShed == OnShed.NEVER;
            // One that has waited was let into the budget then.
            if (!MessageCharge.tryCharge(current, message, pool, gate, !waited && !forced)) {
                current.turnAway(ShedReason.MEMORY);
            } else if (forced) {
                current.force(pool);
            } else {
                current.admit(null);
            }
        } else {
            passOn(message);
        }
    }

    private void breakOff(ShedReason why) {
        broken = why;
        LingeringClose.closeWhenSent(context.channel(), connection.getClock());
    }

    private void passOn(Object message) {
        if (message == Gap.INSTANCE) {
            gate.recordShed(ShedReason.MEMORY);
            breakOff(ShedReason.MEMORY);
        } else if (message instanceof ChannelInputShutdownEvent) {
            context.fireUserEventTriggered(message);
            if (ownsHalfClosure) {
                connection.inputEnded();
            }
        } else {
            context.fireChannelRead(message);
        }
    }

    private void advance() {
        if (advancing) {
            return;
        }
        advancing = true;
        boolean passedOn = false;
        try {
            while (current == null && !inbox.isEmpty() && canTake(inbox.first())) {
                inbox.takeInto(message -> take(message, true));
                passedOn |= current == null;
            }
        } finally {
            advancing = false;
        }
        if (current == null && !inbox.isEmpty()) {
            stall.begin(Long.MAX_VALUE);
        }
        inbox.resumeIfRoom();
        if (passedOn) {
            context.fireChannelReadComplete();
        }
    }

    private final class Delivery extends PoolRoundTrip {
        final T message;
        private final boolean onStream = connection.isMultiplexed();
        private volatile boolean running;
        private @Nullable Throwable failure;

        Delivery(T message) {
            super(context.channel(), connection, gate);
            this.message = message;
        }

        @Override
        protected boolean outlivesItsStream() {
            return true;
        }

        /** A closed stream's messages are still handled, so only a running one can be cancelled; from any thread. */
        void countIfCancelled() {
            if (running && !context.channel().isOpen()) {
                cancel();
            }
        }

        @Override
        protected void work() {
            if (onStream) {
                running = true;
                countIfCancelled();
            }
            try {
                handler.handle(context, message);
            } catch (Throwable thrown) {
                gate.recordFailure();
                failure = thrown;
            }
        }

        @Override
        protected void finish(@Nullable ShedReason shed) {
            if (shed != null && onShed == OnShed.FIRE_EVENT) {
                context.fireUserEventTriggered(shedEvents.apply(message, shed));
            } else {
                ReferenceCountUtil.safeRelease(message);
                if (failure != null) {
                    context.fireExceptionCaught(failure);
                } else if (shed != null && !(context.channel() instanceof DatagramChannel)) {
                    breakOff(shed);
                }
            }
            current = null;
            if (!context.isRemoved()) {
                stall.begin(Long.MAX_VALUE);
            }
            advance();
        }

        @Override
        protected void discard() {
            ReferenceCountUtil.safeRelease(message);
            inbox.clear();
        }
    }
}
