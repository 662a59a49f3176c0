package io.threadfirst.grpc;

import io.threadfirst.internal.time.Clock;
import java.util.concurrent.TimeUnit;

/**
 * Estimates what a message pins until it is parsed. Netty keeps each frame as a slice of a read buffer, which is about
 * half full. While calls are being shed, most of that buffer is their discarded frames, and one live frame keeps it all.
 */
final class BufferCost {
    private static final int USUAL = 2;
    private static final int AMONG_SHED_CALLS = 6;
    /** A shed call's frames keep coming until its client has heard. */
    private static final long AFTERMATH_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Clock clock;
    private volatile long lastShed;

    BufferCost(Clock clock) {
        this.clock = clock;
        this.lastShed = clock.nanoTime() - AFTERMATH_NANOS;
    }

    long of(long bytes) {
        return bytes * (clock.nanoTime() - lastShed < AFTERMATH_NANOS ? AMONG_SHED_CALLS : USUAL);
    }

    void callShed() {
        lastShed = clock.nanoTime();
    }
}
