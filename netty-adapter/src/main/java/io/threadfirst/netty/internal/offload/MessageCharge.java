package io.threadfirst.netty.internal.offload;

import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.netty.internal.channel.Buffers;
import io.threadfirst.netty.internal.connection.PoolRoundTrip;

/** Counts a message in the byte budget for its trip to the pool. */
final class MessageCharge {
    /** A smaller message takes no more memory than its channel does. */
    private static final int WORTH_COUNTING = 4 * 1024;
    /** Up to this size, a message for which a thread is free is served even past the budget. */
    private static final int MODEST = 64 * 1024;

    private MessageCharge() {}

    /** Returns false if the message is to be shed. */
    static boolean tryCharge(
            PoolRoundTrip trip, Object message, ThreadFirstExecutor pool, RequestGate gate, boolean mayShed) {
        int size = Buffers.sizeOf(message);
        if (size < WORTH_COUNTING && !gate.isCrowded()) {
            return true;
        }
        int pinned = Buffers.pinnedBy(message);
        if (pinned < WORTH_COUNTING) {
            return true;
        }
        HeldBytes held = gate.holdBytes();
        trip.hold(held);
        if (mayShed && held.tryAdd(pinned)) {
            return true;
        }
        if (mayShed && (size > MODEST || pool.getSubmittedCount() >= pool.getMaximumPoolSize())) {
            return false;
        }
        held.add(pinned);
        return true;
    }
}
