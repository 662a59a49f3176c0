package io.threadfirst.netty.internal.connection;

import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The two kinds of a server's bytes that are counted in the budget without having been reserved. For any thread. */
public final class ServerMemory {
    private static final int ROOM_FOR_AN_ANSWER = 16 * 1024;

    private final AtomicLong parked = new AtomicLong();
    private final AtomicInteger unsentAnswers = new AtomicInteger();

    ServerMemory() {}

    /**
     * Counts bytes that an upload holds while it waits for room, and returns whether all such are within a quarter of the
     * budget. If they could fill it, no room would ever come.
     */
    public boolean park(long bytes, long budget) {
        return parked.addAndGet(bytes) <= budget / 4;
    }

    /** Undoes {@link #park}, whatever that returned. */
    public void unpark(long bytes) {
        parked.addAndGet(-bytes);
    }

    void addUnsentAnswers(int count) {
        unsentAnswers.addAndGet(count);
    }

    /** Returns whether unsent answers have used up the budget, so that no more should be made. */
    public boolean isFullOfAnswers(RequestGate gate) {
        if (unsentAnswers.get() == 0) {
            return false;
        }
        try (HeldBytes trial = gate.holdBytes()) {
            return !trial.tryAdd(ROOM_FOR_AN_ANSWER);
        }
    }
}
