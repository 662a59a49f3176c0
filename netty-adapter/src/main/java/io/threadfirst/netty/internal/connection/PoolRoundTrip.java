package io.threadfirst.netty.internal.connection;

import io.netty.channel.Channel;
import io.threadfirst.GateConnection;
import io.threadfirst.GateTicket;
import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import io.threadfirst.ShedReason;
import io.threadfirst.Sheddable;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.Ticket;
import io.threadfirst.netty.internal.channel.Channels;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * One message's trip to the pool and back to its event loop. Whatever its end, it comes back as a task of the event
 * loop, and so after everything that its handler wrote.
 */
public abstract class PoolRoundTrip implements Sheddable {
    private final Channel channel;
    private final Connection connection;
    private final RequestGate gate;
    private @Nullable Ticket ticket;
    private @Nullable ShedReason reason;
    private @Nullable StreamLimits countedBy;
    private @Nullable HeldBytes held;

    protected PoolRoundTrip(Channel channel, Connection connection, RequestGate gate) {
        this.channel = channel;
        this.connection = connection;
        this.gate = gate;
    }

    /** Returns the first value of one of the message's headers, on the event loop. */
    protected @Nullable String header(String name) {
        return null;
    }

    /** Returns the request's method, if it has one. */
    protected @Nullable String method() {
        return null;
    }

    /** Returns whether the trip stays in the queue when its stream is cancelled. */
    protected boolean outlivesItsStream() {
        return false;
    }

    /** Runs the user's code, on the pool. */
    protected abstract void work();

    /** Ends the trip on the event loop; {@code shed} is null if it ran. */
    protected abstract void finish(@Nullable ShedReason shed);

    /** Ends the trip when the event loop is gone, on the calling thread. */
    protected abstract void discard();

    /**
     * Offers the trip to the pool once the event loop has read all its ready channels. Their trips then arrive together
     * and share a worker's wake-up, and a stream that is cancelled in the same read never takes a thread.
     */
    public final void admit(@Nullable String path) {
        StreamLimits limits = connection.limits();
        GateConnection streams = limits == null ? null : limits.connectionOf(gate);
        if (!begin(streams == null || outlivesItsStream() ? limits : null)) {
            return;
        }
        GateTicket unoffered = streams == null ? gate.ticketFor(this) : streams.ticketFor(this);
        ticket = unoffered;
        // A decorator has to see what the handlers before this one have made current on this thread.
        if (gate.isDecorated() || !Channels.post(channel, () -> unoffered.offer(method(), path, this::header))) {
            unoffered.offer(method(), path, this::header);
        }
    }

    public final void force(ThreadFirstExecutor pool) {
        if (begin(connection.limits())) {
            ticket = () -> pool.remove(this);
            try {
                pool.force(this);
            } catch (RejectedExecutionException refused) {
                refuse(pool.isShutdown() ? ShedReason.SHUTDOWN : ShedReason.NO_THREAD);
            }
        }
    }

    private boolean begin(@Nullable StreamLimits limits) {
        connection.hold();
        if (connection.isStopping()) {
            refuse(ShedReason.SHUTDOWN);
            return false;
        }
        if (limits != null && !limits.tryAddOutsider()) {
            refuse(ShedReason.CONNECTION_LIMIT);
            return false;
        }
        countedBy = limits;
        return true;
    }

    /** Gives the trip a share of the byte budget, which it closes at its end. */
    public final void hold(@Nullable HeldBytes share) {
        held = share;
    }

    /** Ends the trip as shed, in place of {@link #admit} or {@link #force}. */
    public final void turnAway(ShedReason why) {
        connection.hold();
        refuse(why);
    }

    /** Ends the trip as shed, from a {@link #work} that has not run the user's code. */
    protected final void decline(ShedReason why) {
        gate.recordShed(why);
        reason = why;
    }

    private void refuse(ShedReason why) {
        gate.recordShed(why);
        shed(why);
    }

    /** Takes the trip back if it has not started. Then neither {@link #finish} nor {@link #discard} is called. */
    public final boolean withdraw() {
        return ticket != null && ticket.withdraw() && withdrawn();
    }

    /** As {@link #withdraw}, when the client has left. A handler that has started then counts against its connection. */
    public final boolean cancel() {
        return ticket instanceof GateTicket offered ? offered.cancel() && withdrawn() : withdraw();
    }

    private boolean withdrawn() {
        giveBack();
        connection.release();
        return true;
    }

    private void giveBack() {
        if (countedBy != null) {
            countedBy.removeOutsider();
        }
        if (held != null) {
            held.close();
        }
    }

    public final void shedIfWaiting() {
        if (ticket != null && ticket.withdraw()) {
            refuse(ShedReason.SHUTDOWN);
        }
    }

    @Override
    public final void run() {
        try {
            work();
        } finally {
            comeBack();
        }
    }

    @Override
    public final void shed(ShedReason why) {
        reason = why;
        comeBack();
    }

    private void comeBack() {
        if (!Channels.post(channel, this::land)) {
            discard();
            giveBack();
            connection.forget();
        }
    }

    private void land() {
        giveBack();
        try {
            finish(reason);
        } finally {
            connection.release();
        }
    }
}
