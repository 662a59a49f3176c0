package io.threadfirst.grpc;

import static java.util.Objects.requireNonNull;

import io.grpc.Context;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import io.threadfirst.ClientWatch;
import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import io.threadfirst.ShedReason;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What the transport tells of a call. It counts a single message as that arrives, since no header gives its length. */
final class CallTracer extends ServerStreamTracer {
    private static final Context.Key<CallTracer> KEY = Context.key("threadfirst");

    final HeldBytes held;
    private final ClientWatch client;
    private final BufferCost cost;
    private final AtomicLong overhead = new AtomicLong();
    private volatile Context.@Nullable CancellableContext context;
    private volatile @Nullable GatedCall call;
    private volatile boolean counts;
    private volatile boolean read;
    private volatile boolean discarded;
    private volatile @Nullable Thread closer;

    CallTracer(RequestGate gate, BufferCost cost) {
        this.cost = cost;
        this.held = gate.holdBytes();
        this.client = gate.watchClient(false, held, why -> reset(why.getMessage()));
    }

    static @Nullable CallTracer current() {
        return KEY.get();
    }

    void attach(GatedCall call, boolean counts) {
        this.call = call;
        this.counts = counts;
    }

    GatedCall call() {
        return requireNonNull(call);
    }

    /** Has {@code close} end a call that will not run, and gets rid of its message. */
    void discard(Runnable close) {
        closer = Thread.currentThread();
        discarded = true;
        // The stream closes a moment later, by when every other call that is arriving could be shed too.
        held.close();
        if (read) {
            skipParsing();
        } else {
            cost.callShed();
        }
        close.run();
        closer = null;
    }

    /** gRPC drops the messages of a call whose context is cancelled. */
    private void skipParsing() {
        requireNonNull(context).cancel(new CancellationException("the call was shed"));
    }

    /** gRPC resets the stream if the cause is a timeout, and offers no other way. */
    private void reset(@Nullable String why) {
        requireNonNull(context).cancel(new TimeoutException(why));
    }

    @Override
    public Context filterContext(Context parent) {
        Context.CancellableContext own = parent.withValue(KEY, this).withCancellation();
        context = own;
        return own;
    }

    @Override
    public void inboundMessage(int number) {
        if (counts) {
            client.beginWait();
        }
    }

    @Override
    public void inboundWireSize(long bytes) {
        if (!counts) {
            return;
        }
        client.progress(bytes);
        long pinned = cost.of(bytes);
        overhead.addAndGet(pinned - bytes);
        if (!held.tryAdd(pinned) && !call().shedIfWaiting(ShedReason.MEMORY)) {
            held.add(pinned);
        }
    }

    /** The transport's buffers are free, and the message alone is left. */
    void parsed() {
        held.add(-overhead.getAndSet(0));
    }

    @Override
    public void inboundMessageRead(int number, long wireSize, long uncompressedSize) {
        client.endWait();
        read = true;
        if (discarded) {
            skipParsing();
        }
    }

    @Override
    public void streamClosed(Status status) {
        counts = false;
        client.endWait();
        held.close();
        GatedCall known = call;
        if (known != null) {
            known.settle();
        }
        // The rest of the message would get no window, and keep the stream open at both ends for good. The in-process
        // transport has no windows. It alone closes on the closer's thread, where a reset would overtake the status.
        if (discarded && !Thread.currentThread().equals(closer)) {
            reset("the call was shed");
        }
    }
}
