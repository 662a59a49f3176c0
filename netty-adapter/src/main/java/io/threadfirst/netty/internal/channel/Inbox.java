package io.threadfirst.netty.internal.channel;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.Promise;
import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The messages that wait inside a channel for their turn. It pauses the channel at a high mark rather than at the first
 * message, because a paused channel does not notice that its peer has left. Where the byte budget has no room for them,
 * it pauses at once. Confined to the event loop.
 */
public final class Inbox {
    public static final int MAX_MESSAGES = 64;
    public static final int MAX_BYTES = 256 * 1024;

    private static final int BYTES_A_MESSAGE = 128;
    /** The budget is shared by all threads, so it hears only of changes this large. */
    private static final int LEAST_CHARGE = 4 * 1024;

    /** The size is kept, since a message that shares its buffer can change while it waits. */
    private record Waiting(
            Object message, int bytes, int pins, @Nullable Promise<Consumer<Object>> turn) {}

    private final Channel channel;
    private final RequestGate gate;
    private final ChannelGauges gauges;
    private final Queue<Waiting> queue = new ArrayDeque<>(2);
    private long bytes;
    private long pinned;
    private @Nullable ByteBuf lastRoot;
    private @Nullable HeldBytes held;
    private long charged;
    private boolean overBudget;
    private boolean paused;

    public Inbox(Channel channel, RequestGate gate, ChannelGauges gauges) {
        this.channel = channel;
        this.gate = gate;
        this.gauges = gauges;
    }

    public boolean isEmpty() {
        return queue.isEmpty();
    }

    /** Returns the memory that the messages keep alive. */
    public long pinned() {
        return pinned;
    }

    public void add(Object message) {
        add(message, 0);
    }

    /** Adds a message that takes so many bytes besides those that {@link Buffers} can see. */
    public void add(Object message, int hiddenBytes) {
        int pins = pinsOf(message) + hiddenBytes;
        if (!tryCharge(pins)) {
            overBudget = true;
            share().add(pinned + pins - charged);
            charged = pinned + pins;
        }
        store(message, pins);
    }

    /** Adds a message only if the budget has room for it. */
    public boolean offer(Object message) {
        int pins = pinsOf(message);
        boolean fits = tryCharge(pins);
        if (fits) {
            store(message, pins);
        }
        return fits;
    }

    /** Slices of one read come one after another, and the first is charged for them all. */
    private int pinsOf(Object message) {
        boolean counted = Buffers.same(Buffers.rootOf(message), lastRoot);
        return BYTES_A_MESSAGE + (counted ? 0 : Buffers.pinnedBy(message));
    }

    private boolean tryCharge(int pins) {
        long more = pinned + pins - charged;
        if (more < LEAST_CHARGE) {
            return true;
        }
        boolean fits = share().tryAdd(more);
        if (fits) {
            charged += more;
        }
        return fits;
    }

    private HeldBytes share() {
        if (held == null) {
            held = gate.holdBytes();
        }
        return held;
    }

    private void store(Object message, int pins) {
        Waiting waiting = new Waiting(
                message, Buffers.sizeOf(message), pins, gate.isDecorated() ? inArrivalContext(message) : null);
        queue.add(waiting);
        bytes += waiting.bytes();
        pinned += pins;
        lastRoot = Buffers.rootOf(message);
        gauges.addBacklog(1);
        if (!paused && (overBudget || queue.size() >= MAX_MESSAGES || bytes >= MAX_BYTES)) {
            paused = true;
            ReadValve.pause(channel, gauges);
        }
    }

    /**
     * A tracing agent carries context along with event loop tasks, so a message's turn would come under the context of
     * the message before it. It runs a listener under the context in which that was added, which is the message's own.
     */
    private static Promise<Consumer<Object>> inArrivalContext(Object message) {
        Promise<Consumer<Object>> turn = ImmediateEventExecutor.INSTANCE.newPromise();
        return turn.addListener(come -> turn.getNow().accept(message));
    }

    public Object first() {
        return queue.element().message();
    }

    public void takeInto(Consumer<Object> consumer) {
        Waiting waiting = queue.remove();
        bytes -= waiting.bytes();
        giveBack(waiting.pins());
        gauges.addBacklog(-1);
        if (waiting.turn() == null) {
            consumer.accept(waiting.message());
        } else {
            waiting.turn().trySuccess(consumer);
        }
    }

    private void giveBack(int pins) {
        pinned -= pins;
        // The buffer that the taken message was charged for may still be pinned by the next.
        long kept = queue.isEmpty() ? 0 : Math.min(charged, pinned + pins);
        if (held != null && (kept == 0 ? charged > 0 : charged - kept >= MAX_BYTES / 4)) {
            held.add(kept - charged);
            charged = kept;
        }
        if (queue.isEmpty()) {
            lastRoot = null;
            overBudget = false;
        }
    }

    /** Apart from {@link #takeInto}, because it can deliver new messages, which must not overtake the one just taken. */
    public void resumeIfRoom() {
        if (paused && !overBudget && queue.size() <= MAX_MESSAGES / 2 && bytes <= MAX_BYTES / 2) {
            paused = false;
            ReadValve.resume(channel);
        }
    }

    public void drainTo(Consumer<Object> consumer) {
        while (!isEmpty()) {
            takeInto(consumer);
        }
        resumeIfRoom();
    }

    public void clear() {
        drainTo(ReferenceCountUtil::release);
    }
}
