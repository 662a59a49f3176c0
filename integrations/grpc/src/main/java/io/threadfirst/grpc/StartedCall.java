package io.threadfirst.grpc;

import io.grpc.Context;
import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import io.threadfirst.RequestGate;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Passes a call's events to the service, and counts what that throws.
 *
 * <p>It keeps the message that the gate asked for until the service asks for it too. An interceptor may start the call
 * later, from another thread, and counts on getting no message before that.
 */
final class StartedCall<Q, R> extends ServerCall.Listener<Q> {
    private final ServerCall<Q, R> call;
    private final RequestGate gate;
    private final Executor later;
    private final Runnable settle;
    private final Queue<Runnable> held = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean asked;
    private final AtomicBoolean closed = new AtomicBoolean();
    /** A listener gets one event at a time, and a late delivery is not one of gRPC's own tasks. */
    private final Lock oneAtATime = new ReentrantLock();

    private volatile ServerCall.Listener<Q> service = new ServerCall.Listener<>() {};
    private volatile boolean aborted;

    /** {@code settle} is run once the call can no longer be shed. */
    StartedCall(ServerCall<Q, R> call, RequestGate gate, Executor later, Runnable settle) {
        this.call = call;
        this.gate = gate;
        this.later = Context.current().fixedContextExecutor(later);
        this.settle = settle;
        this.asked = new AtomicBoolean(!call.getMethodDescriptor().getType().clientSendsOneMessage());
    }

    ServerCall.Listener<Q> start(ServerCallHandler<Q, R> next, Metadata headers) {
        try {
            service = next.startCall(new ServiceCall(), headers);
            return this;
        } catch (RuntimeException | Error failure) {
            fail();
            throw failure;
        }
    }

    /** Ends a call whose method has not run. The service is told on the pool, as of a client that cancelled. */
    void abort(Status status, Metadata trailers) {
        aborted = true;
        held.clear();
        closeUnlessClosed(status, trailers);
        later.execute(() -> deliver(service::onCancel));
    }

    @Override
    public void onMessage(Q message) {
        held.add(() -> service.onMessage(message));
        pass(() -> {});
    }

    @Override
    public void onHalfClose() {
        settle.run();
        pass(() -> {
            if (held.isEmpty()) {
                service.onHalfClose();
            } else {
                held.add(service::onHalfClose);
            }
        });
    }

    @Override
    public void onReady() {
        pass(service::onReady);
    }

    @Override
    public void onCancel() {
        held.clear();
        pass(service::onCancel);
    }

    @Override
    public void onComplete() {
        held.clear();
        pass(service::onComplete);
    }

    /** gRPC catches an exception, but lets an error through to the pool, which counts it. */
    private void pass(Runnable event) {
        try {
            if (!aborted) {
                deliver(event);
            }
        } catch (RuntimeException failure) {
            fail();
            throw failure;
        }
    }

    private void fail() {
        settle.run();
        gate.recordFailure();
    }

    private void deliver(Runnable event) {
        oneAtATime.lock();
        try {
            for (Runnable earlier; asked.get() && (earlier = held.poll()) != null; ) {
                earlier.run();
            }
            event.run();
        } finally {
            oneAtATime.unlock();
        }
    }

    private void deliverLate() {
        try {
            // If its deadline passed while this waited for a thread, the cancellation is on its way.
            if (!call.isCancelled()) {
                deliver(() -> {});
            }
        } catch (RuntimeException | Error failure) {
            closeUnlessClosed(Status.UNKNOWN.withCause(failure), new Metadata());
            throw failure;
        }
    }

    private void closeUnlessClosed(Status status, Metadata trailers) {
        if (!closed.getAndSet(true)) {
            call.close(status, trailers);
        }
    }

    private final class ServiceCall extends ForwardingServerCall.SimpleForwardingServerCall<Q, R> {
        ServiceCall() {
            super(call);
        }

        @Override
        public void request(int messages) {
            // The gate has asked for the first. This writes and then reads what onMessage does the other way round.
            boolean first = messages > 0 && !asked.getAndSet(true);
            if (first && !held.isEmpty()) {
                later.execute(StartedCall.this::deliverLate);
            }
            if (!first || messages > 1) {
                super.request(first ? messages - 1 : messages);
            }
        }

        @Override
        public void close(Status status, Metadata trailers) {
            settle.run();
            // A second close is the service's fault, which gRPC reports, unless the first was the gate's.
            if (!closed.getAndSet(true) || !aborted) {
                super.close(status, trailers);
            }
        }
    }
}
