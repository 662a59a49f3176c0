package io.threadfirst;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One request's way through a {@link RequestGate}. It exists before the request is offered, so an adapter can listen
 * for its client first, and it settles every race between offering, running, shedding and withdrawing: exactly one of
 * {@link Sheddable#run}, {@link Sheddable#shed} and a successful {@link #withdraw} happens. Any thread may call it.
 */
public interface GateTicket extends Ticket {
    /**
     * Offers the request, as {@link RequestGate#admit} does. Call it once. It does nothing if the request has been
     * withdrawn or shed.
     *
     * @param method tells a CORS preflight; null if the protocol has none
     * @param path as for {@link RequestGate#isExempt}
     * @param headers gives a header's first value by its name, in any case, or null; it is asked only during this call,
     *     and only for the headers that the gate's options call for
     */
    void offer(@Nullable String method, @Nullable String path, Function<String, @Nullable String> headers);

    /**
     * Sheds the request for a reason of the adapter's own, unless it has started or ended. The shed is counted, and
     * {@link Sheddable#shed} is called on this thread.
     *
     * @return whether this call shed it
     */
    boolean shed(ShedReason reason);

    /**
     * As {@link #withdraw}, when the client has reset the stream or left. If that comes too late, the handler counts
     * against its {@link GateConnection} until it returns.
     */
    default boolean cancel() {
        return withdraw();
    }
}
