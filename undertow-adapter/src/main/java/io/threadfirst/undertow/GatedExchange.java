package io.threadfirst.undertow;

import io.threadfirst.GateTicket;
import io.threadfirst.HeldBytes;
import io.threadfirst.ShedReason;
import io.threadfirst.ShedResponse;
import io.threadfirst.Sheddable;
import io.undertow.server.Connectors;
import io.undertow.server.ExchangeCompletionListener;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http2.Http2ServerConnection;
import io.undertow.util.Headers;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.xnio.conduits.ConduitStreamSinkChannel;

/** One exchange on its way through the pool. It is run, shed or abandoned by its client, and ends in each case. */
final class GatedExchange implements Sheddable, ExchangeCompletionListener {
    private final GateHandler owner;
    private final HttpServerExchange exchange;
    private final @Nullable Http2Connection http2;
    private final @Nullable ConduitStreamSinkChannel stream;
    private final GateTicket ticket;

    // Set before the request is offered.
    private boolean counted;
    private @Nullable HeldBytes held;
    private long heldForBody;
    private Http2Buffers.@Nullable Upload upload;

    private volatile boolean waitEnded;
    private volatile @Nullable DepartureCheck departureCheck;

    GatedExchange(GateHandler owner, HttpServerExchange exchange) {
        this.owner = owner;
        this.exchange = exchange;
        if (exchange.getConnection() instanceof Http2ServerConnection connection) {
            this.http2 = Http2Connection.of(connection, owner);
            this.stream = Http2Streams.sinkOf(connection);
            this.ticket = http2.limits.ticketFor(this);
        } else {
            this.http2 = null;
            this.stream = null;
            this.ticket = owner.gate.ticketFor(this);
        }
    }

    void offer() {
        if (exchange.isComplete()) {
            return;
        }
        exchange.addExchangeCompleteListener(this);
        counted = owner.inFlight.exchangeBegan();
        String path = exchange.getRequestURI();
        boolean fits = reserveMemory(path);
        if (stream == null) {
            Http1Reads.keepResumed(exchange);
        } else {
            stream.setWriteListener(sink -> {
                if (!sink.isOpen() && ticket.cancel()) {
                    abandon();
                }
            });
        }
        if (!fits) {
            ticket.shed(ShedReason.MEMORY);
            return;
        }
        ticket.offer(exchange.getRequestMethod().toString(), path, exchange.getRequestHeaders()::getFirst);
        if (stream == null && isWaiting()) {
            Departures.watch(this, exchange.getIoThread());
        }
    }

    /** Returns whether the byte budget covers what the request pins. */
    private boolean reserveMemory(String path) {
        boolean hasBody = !exchange.isRequestComplete();
        boolean crowded = owner.gate.isCrowded();
        if (!hasBody && !crowded) {
            return true;
        }
        if (crowded) {
            RequestMemory.shrinkReadAhead(exchange);
        }
        heldForBody = http2 != null && hasBody
                ? http2.buffers.reservationFor(exchange.getRequestContentLength())
                : RequestMemory.ofReadAhead(exchange);
        long bytes = heldForBody + (crowded ? RequestMemory.ofLargeHead(exchange) : 0);
        // Exempt requests are few, and must not fail because others have filled the budget.
        boolean charged = bytes > 0 && !owner.gate.isExempt(path);
        if (charged) {
            held = owner.gate.holdBytes();
        }
        boolean fits = held == null || held.tryAdd(bytes);
        if (http2 != null && hasBody) {
            upload = http2.buffers.add(ticket, charged && fits ? heldForBody : 0);
        }
        return fits;
    }

    @Override
    public void run() {
        if (stopWaiting(true) || isClientGone()) {
            abandon();
            return;
        }
        if (upload != null) {
            upload.stopWaiting();
        }
        if (held != null) {
            held.add(-heldForBody);
        }
        owner.inFlight.handlerBegan(exchange);
        try {
            Connectors.executeRootHandler(owner.application, exchange);
        } finally {
            owner.inFlight.handlerEnded();
            releaseMemory();
        }
    }

    @Override
    public void shed(ShedReason reason) {
        onIoThread(() -> chooseAnswer(reason));
    }

    private void onIoThread(Runnable step) {
        if (exchange.isInIoThread()) {
            step.run();
            return;
        }
        try {
            exchange.getIoThread().execute(step);
        } catch (RejectedExecutionException stopped) {
            abandon();
        }
    }

    private void chooseAnswer(ShedReason reason) {
        stopWaiting(false);
        String origin = exchange.getRequestHeaders().getFirst(Headers.ORIGIN);
        if (owner.shedHandler == null || isClientGone()) {
            answer(reason, owner.gate.shedResponse(origin));
        } else {
            owner.gate
                    .shedResponse(origin, owner.shedHandler, exchange)
                    .thenAccept(chosen -> onIoThread(() -> answer(reason, chosen)));
        }
    }

    private void answer(ShedReason reason, ShedResponse response) {
        if (isClientGone()) {
            abandon();
            return;
        }
        if (reason == ShedReason.SHUTDOWN) {
            exchange.setPersistent(false);
            owner.linger.requestRefused();
        }
        // The exchange lasts as long as the client sends its body. That is for the end of a stop to wait for.
        boolean wasCounted = counted;
        counted = false;
        try {
            owner.shedAnswers.answer(exchange, response, http2);
        } finally {
            if (upload != null) {
                upload.stopWaiting();
            }
            releaseMemory();
            if (wasCounted) {
                owner.inFlight.exchangeEnded();
            }
        }
    }

    boolean isWaiting() {
        return !waitEnded;
    }

    /** Returns the check on this request's HTTP/1 client, unless it cannot have one or has stopped waiting. */
    @Nullable
    DepartureCheck departureCheck() {
        if (departureCheck == null) {
            departureCheck = DepartureCheck.of(exchange, owner.gate);
        }
        // Read last: a worker that starts now either finds the check and ends it, or is seen here.
        return waitEnded ? null : departureCheck;
    }

    void abandonIfClientLeft() {
        DepartureCheck check = departureCheck();
        if (check != null && check.hasLeft() && ticket.cancel()) {
            abandon();
        }
    }

    /** Returns whether a last look, if one is asked for, finds that an HTTP/1 client has left. */
    private boolean stopWaiting(boolean look) {
        waitEnded = true;
        DepartureCheck check = departureCheck;
        return check != null && check.end(look);
    }

    private boolean isClientGone() {
        return !exchange.getConnection().isOpen() || (stream != null && !stream.isOpen());
    }

    private void releaseMemory() {
        if (held != null) {
            held.close();
        }
    }

    private void abandon() {
        stopWaiting(false);
        releaseMemory();
        Exchanges.abandon(exchange);
    }

    @Override
    public void exchangeEvent(HttpServerExchange completed, NextListener nextListener) {
        if (ticket.withdraw()) {
            stopWaiting(false);
            releaseMemory();
        }
        if (upload != null) {
            upload.end();
        }
        Http1Reads.readPipelinedOnIoThread(exchange);
        try {
            nextListener.proceed();
            WebSocketReads.installIfUpgraded(exchange, owner.gate);
        } finally {
            // Last, because proceeding flushes buffered responses.
            if (counted) {
                owner.inFlight.exchangeEnded();
            }
        }
    }

    @Override
    public String toString() {
        return exchange.toString();
    }
}
