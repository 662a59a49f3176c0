package io.threadfirst.undertow;

import static java.util.Objects.requireNonNull;

import io.threadfirst.GateOptions;
import io.threadfirst.RequestGate;
import io.threadfirst.ShedHandler;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.time.PoolClocks;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.SameThreadExecutor;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Turns each exchange into a {@link GatedExchange}, and holds what those share. */
final class GateHandler implements HttpHandler {
    final RequestGate gate;
    final ApplicationHandler application;
    final @Nullable ShedHandler<HttpServerExchange> shedHandler;
    final ShedAnswers shedAnswers;
    final InFlight inFlight = new InFlight();
    final Clock clock;
    final Linger linger;

    GateHandler(
            ThreadFirstExecutor pool,
            HttpHandler next,
            GateOptions options,
            @Nullable ShedHandler<HttpServerExchange> shedHandler) {
        this.shedHandler = shedHandler;
        this.gate = new RequestGate(pool, options);
        this.clock = PoolClocks.getClock(pool);
        this.linger = new Linger(clock);
        ClientTimeouts timeouts = new ClientTimeouts(gate, options);
        this.application = new ApplicationHandler(requireNonNull(next, "handler"), gate, timeouts);
        this.shedAnswers = new ShedAnswers(timeouts, linger, clock);
        ThreadLeftovers.releaseOnExit(pool);
    }

    @Override
    public void handleRequest(HttpServerExchange exchange) {
        // An exchange belongs to one thread at a time, so it is offered only once this call has unwound.
        exchange.dispatch(SameThreadExecutor.INSTANCE, new GatedExchange(this, exchange)::offer);
    }

    /** Sheds the waiting requests and all later ones, and returns whether the running ones finished in time. */
    boolean drain(Duration timeout, boolean mayHaveClients) throws InterruptedException {
        long began = System.nanoTime();
        inFlight.close();
        gate.close();
        boolean drained = inFlight.await(timeout);
        if (mayHaveClients) {
            linger.await(TimeUnit.NANOSECONDS.convert(timeout) - (System.nanoTime() - began));
        }
        return drained;
    }
}
