package io.threadfirst.netty.internal.http2;

import io.threadfirst.internal.time.Clock;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/**
 * How many resets one connection's early answers may still draw from its client. Many clients reset an upload once it
 * is answered, and by default the codec closes a connection at its 201st reset in 30 seconds. We use half of those.
 */
final class ResetAllowance {
    private static final int MAX_RESETS = 100;
    private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Queue<Long> resetTimes = new ArrayDeque<>(0);
    private final Clock clock;
    private int undecided;

    ResetAllowance(Clock clock) {
        this.clock = clock;
    }

    boolean hasRoom() {
        while (!resetTimes.isEmpty() && clock.nanoTime() - resetTimes.element() > WINDOW_NANOS) {
            resetTimes.remove();
        }
        return undecided + resetTimes.size() < MAX_RESETS;
    }

    void answeredEarly() {
        undecided++;
    }

    /** Follows each {@link #answeredEarly}, when that stream ends. */
    void ended(boolean resetByClient) {
        undecided--;
        if (resetByClient) {
            resetTimes.add(clock.nanoTime());
        }
    }
}
