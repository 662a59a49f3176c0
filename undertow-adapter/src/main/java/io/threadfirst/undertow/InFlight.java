package io.threadfirst.undertow;

import io.threadfirst.BusyThreads;
import io.undertow.server.HttpServerExchange;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/**
 * What a graceful stop waits for: exchanges that have not ended, and handlers that have not returned. Either can outlast
 * the other. The stop polls, so that requests share no counter and signal nobody.
 */
final class InFlight {
    private final LongAdder exchanges = new LongAdder();
    private final BusyThreads<HttpServerExchange> handlers = new BusyThreads<>();
    private volatile boolean closed;

    /** Returns whether the exchange counts. After {@link #close} none does, or steady traffic would hold up the stop. */
    boolean exchangeBegan() {
        if (closed) {
            return false;
        }
        exchanges.increment();
        return true;
    }

    void exchangeEnded() {
        exchanges.decrement();
    }

    void handlerBegan(HttpServerExchange exchange) {
        handlers.enter(exchange);
    }

    void handlerEnded() {
        handlers.exit();
    }

    void close() {
        closed = true;
    }

    /** Waits until nothing is left but the caller's own request, if it is a handler. Returns false on timeout. */
    boolean await(Duration timeout) throws InterruptedException {
        HttpServerExchange own = handlers.current();
        return handlers.awaitOthers(timeout, () -> exchanges.sum() > (own == null || own.isComplete() ? 0 : 1));
    }

    /** Interrupts the running handlers, other than the caller. Closing its socket does not wake one that awaits it. */
    void interruptHandlers() {
        handlers.interruptOthers();
    }
}
