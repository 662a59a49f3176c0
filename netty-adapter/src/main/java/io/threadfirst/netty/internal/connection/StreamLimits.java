package io.threadfirst.netty.internal.connection;

import io.threadfirst.GateConnection;
import io.threadfirst.GateOptions;
import io.threadfirst.RequestGate;
import io.threadfirst.ThreadFirstExecutor;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The limit on the work of one HTTP/2 connection's streams. A {@link GateConnection} keeps it, for the one gate that they
 * share. Work that it cannot see or withdraw is held to the stream limit here: offloaded messages, and requests with
 * other options.
 */
final class StreamLimits {
    private record Shared(ThreadFirstExecutor pool, GateOptions options, RequestGate gate, GateConnection connection) {}

    private final IntSupplier maxStreams;
    private @Nullable Shared shared;
    private int outsiders;

    StreamLimits(IntSupplier maxStreams) {
        this.maxStreams = maxStreams;
    }

    /** A user's initializer makes a gate for each stream. The first stands in for those like it. */
    @SuppressWarnings("ReferenceEquality") // options have no other
    RequestGate gateFor(ThreadFirstExecutor pool, GateOptions options, RequestGate own) {
        if (shared == null) {
            shared = new Shared(pool, options, own, own.connection(maxStreams.getAsInt()));
        }
        return shared.pool() == pool && shared.options() == options ? shared.gate() : own;
    }

    @Nullable
    GateConnection connectionOf(RequestGate gate) {
        return shared != null && shared.gate() == gate ? shared.connection() : null;
    }

    boolean tryAddOutsider() {
        if (outsiders >= maxStreams.getAsInt()) {
            return false;
        }
        outsiders++;
        return true;
    }

    void removeOutsider() {
        outsiders--;
    }
}
