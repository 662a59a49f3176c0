package io.threadfirst.grpc;

import static java.util.Objects.requireNonNull;

import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallExecutorSupplier;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerStreamTracer;
import io.threadfirst.GateOptions;
import io.threadfirst.RequestGate;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.internal.time.PoolClocks;
import java.util.concurrent.Executor;

/** The three hooks that a call passes, in this order. */
final class GrpcGate extends ServerStreamTracer.Factory implements ServerCallExecutorSupplier, ServerInterceptor {
    private final ThreadFirstExecutor pool;
    private final RequestGate gate;
    private final MethodRoutes routes;
    private final BufferCost cost;

    GrpcGate(ThreadFirstExecutor pool, GateOptions given) {
        GateOptions options = given.withDeadlineHeader(GatedCall.DEADLINE_HEADER)
                .withExemptPaths("/grpc.health.v1.Health/Check", "/grpc.health.v1.Health/Watch");
        this.pool = pool;
        this.gate = new RequestGate(pool, options);
        this.routes = new MethodRoutes(pool, options, gate);
        this.cost = new BufferCost(PoolClocks.getClock(pool));
        options.tenantHeader().ifPresent(this::checkTenantHeader);
    }

    private void checkTenantHeader(String name) {
        try {
            GatedCall.key(name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "%s: tenant header (\"%s\") is not a key of text metadata".formatted(pool.getName(), name), e);
        }
    }

    @Override
    public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
        return new CallTracer(gate, cost);
    }

    /** gRPC asks only for a method that it has found. */
    @Override
    public <Q, R> Executor getExecutor(ServerCall<Q, R> call, Metadata headers) {
        GatedCall gated = new GatedCall(
                routes.of(call.getMethodDescriptor().getFullMethodName()),
                requireNonNull(CallTracer.current()),
                headers,
                call.getMethodDescriptor().getType().clientSendsOneMessage());
        gated.open(call, gate.isCrowded() || pool.getSubmittedCount() >= pool.getMaximumPoolSize());
        return gated;
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        CallTracer tracer = requireNonNull(
                CallTracer.current(), "an interceptor lost the call's Context; add it before ThreadFirstGrpc.install");
        return tracer.call().start(call, next, headers);
    }
}
