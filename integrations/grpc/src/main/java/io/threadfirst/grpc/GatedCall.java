package io.threadfirst.grpc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Deadline;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import io.threadfirst.GateTicket;
import io.threadfirst.RequestGate;
import io.threadfirst.ShedReason;
import io.threadfirst.Sheddable;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One call's executor. gRPC gives it one batch of events at a time, and the first starts the call.
 *
 * <p>Until the call is settled, each batch is a request, and may be shed. A stream is settled by its start. A call with one
 * message is settled when that has ended, since only then does its method run; it is mostly there for the first batch.
 */
final class GatedCall implements Executor, Sheddable {
    static final String DEADLINE_HEADER = "grpc-timeout";
    private static final Metadata.Key<String> PUSHBACK = key("grpc-retry-pushback-ms");
    /** What gRPC lets a client send, by default, to a stream that is not reading yet. It reports none of that. */
    private static final int STREAM_WINDOW = 1 << 20;
    /** A worker can outrun a message that came with the headers, and waits this long rather than queue it again. */
    private static final long LINGER_MILLIS = 2;

    private final MethodRoutes.Route route;
    private final RequestGate gate;
    private final CallTracer tracer;
    private final Metadata headers;
    private final boolean oneMessage;
    private final boolean exempt;
    private final Context context = Context.current();

    private volatile boolean settled;
    private volatile @Nullable StartedCall<?, ?> started;

    // Guarded by this, which is never held while gRPC or the scheduler is called.
    private @Nullable GateTicket ticket;
    private @Nullable Runnable batch;
    private @Nullable Status refusal;
    private boolean onWorker;

    GatedCall(MethodRoutes.Route route, CallTracer tracer, Metadata headers, boolean oneMessage) {
        this.route = route;
        this.gate = route.gate();
        this.tracer = tracer;
        this.headers = headers;
        this.oneMessage = oneMessage;
        this.exempt = gate.isExempt(route.path());
    }

    static Metadata.Key<String> key(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }

    /** Comes before the first batch. */
    void open(ServerCall<?, ?> call, boolean likelyToWait) {
        renewTicket();
        tracer.attach(this, oneMessage && !exempt);
        // A client cancels at its own deadline, which is a little before the server's.
        long nearlyUp = Math.min(100, millisLeft() / 4);
        context.addListener(cancelled -> onCancelled(nearlyUp), Runnable::run);
        if (!exempt && route.later().isBackedUp()) {
            shedIfWaiting(ShedReason.OVERLOAD);
        } else if (oneMessage) {
            call.request(1);
        } else if (!exempt && likelyToWait && !tracer.held.tryAdd(STREAM_WINDOW)) {
            shedIfWaiting(ShedReason.MEMORY);
        }
    }

    @Override
    public void execute(Runnable events) {
        Executor target;
        synchronized (this) {
            GateTicket next = ticket;
            if (onWorker) {
                batch = events;
                notifyAll();
                return;
            } else if (refusal != null) {
                // They must still run, to free the call's buffers, but no longer reach the service.
                target = Runnable::run;
            } else if (settled || next == null) {
                target = this::runLater;
            } else {
                batch = events;
                target = stored -> next.offer(null, route.path(), this::header);
            }
        }
        target.execute(events);
    }

    private @Nullable String header(String name) {
        if (name.equals(DEADLINE_HEADER)) {
            return context.getDeadline() == null ? null : Long.toString(millisLeft());
        }
        return headers.get(key(name));
    }

    private long millisLeft() {
        Deadline deadline = context.getDeadline();
        return deadline == null ? Long.MAX_VALUE : Math.max(0, deadline.timeRemaining(MILLISECONDS));
    }

    /** Runs events that cannot be shed. */
    void runLater(Runnable events) {
        if (exempt) {
            gate.admit(route.path(), new Task(events, () -> route.later().execute(events)));
        } else {
            route.later().execute(events);
        }
    }

    @Override
    public void run() {
        if (!oneMessage) {
            tracer.held.close();
            settle();
        }
        try {
            for (Runnable events; (events = nextBatch()) != null; ) {
                events.run();
            }
        } finally {
            Runnable rest;
            synchronized (this) {
                onWorker = false;
                rest = takeBatch();
                renewTicket();
            }
            if (rest != null) {
                execute(rest);
            }
        }
    }

    @SuppressWarnings("WaitNotInLoop") // after an early wake-up, the next batch is offered as any late one is
    private synchronized @Nullable Runnable nextBatch() {
        if (onWorker && settled) {
            return null;
        }
        onWorker = true;
        try {
            if (batch == null) {
                wait(LINGER_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return takeBatch();
    }

    private synchronized @Nullable Runnable takeBatch() {
        Runnable taken = batch;
        batch = null;
        return taken;
    }

    /** The ticket comes before its batch, so that a call can be shed while its message is arriving. */
    private synchronized void renewTicket() {
        ticket = settled ? null : gate.ticketFor(this);
    }

    private synchronized @Nullable GateTicket waitingTicket() {
        return settled && batch == null ? null : ticket;
    }

    /** From now on no batch is offered: the method has its request, or the call is over. */
    void settle() {
        settled = true;
        tracer.parsed();
    }

    /** The interceptor's part. */
    <Q, R> ServerCall.Listener<Q> start(ServerCall<Q, R> call, ServerCallHandler<Q, R> next, Metadata seen) {
        Status refused;
        synchronized (this) {
            refused = refusal;
        }
        if (refused != null) {
            call.close(refused, trailers());
            return new ServerCall.Listener<>() {};
        }
        StartedCall<Q, R> service = new StartedCall<>(call, gate, this::runLater, this::settle);
        started = service;
        return service.start(next, seen);
    }

    boolean shedIfWaiting(ShedReason reason) {
        GateTicket waiting = waitingTicket();
        return waiting != null && waiting.shed(reason);
    }

    private void onCancelled(long nearlyUp) {
        GateTicket waiting = waitingTicket();
        if (waiting != null && millisLeft() <= nearlyUp) {
            waiting.shed(ShedReason.EXPIRED);
        } else if (waiting != null && waiting.withdraw()) {
            refuse(Contexts.statusFromCancelled(context));
        }
    }

    @Override
    public void shed(ShedReason reason) {
        Status status = gate.shedResponse().status() == 429 ? Status.RESOURCE_EXHAUSTED : Status.UNAVAILABLE;
        refuse((millisLeft() <= 1 ? Status.DEADLINE_EXCEEDED : status).withDescription("shed: " + reason));
    }

    private void refuse(Status status) {
        Runnable events;
        synchronized (this) {
            refusal = status;
            events = takeBatch();
        }
        StartedCall<?, ?> service = started;
        tracer.discard(() -> {
            if (service != null) {
                service.abort(status, trailers());
            }
            if (events != null) {
                events.run();
            }
        });
    }

    /** There is no push-back by default: it would replace the client's jitter, and delay a retry on another server. */
    private Metadata trailers() {
        Metadata trailers = new Metadata();
        String pushback = gate.shedResponse().headers().get(PUSHBACK.name());
        if (pushback != null) {
            trailers.put(PUSHBACK, pushback);
        }
        return trailers;
    }
}
