package io.threadfirst;

import java.util.concurrent.CompletionStage;

/**
 * Lets a framework see each shed request, and choose its answer. It is for those who integrate one; applications use
 * {@link GateOptions}.
 *
 * @param <R> the server's type for a request
 */
@FunctionalInterface
public interface ShedHandler<R> {
    /**
     * Returns the answer, now or soon: the client waits for it. The call may come on an I/O thread, so it must not block.
     * If it throws, or its result fails, the client gets {@code usual}.
     *
     * @param request may be read only during this call
     * @param usual what the gate's options give this request
     */
    CompletionStage<ShedResponse> answer(R request, ShedResponse usual);
}
