package io.threadfirst.grpc;

import io.grpc.ServerBuilder;
import io.threadfirst.GateOptions;
import io.threadfirst.ThreadFirstExecutor;
import java.util.Objects;

/**
 * Runs a gRPC server's calls on a {@link ThreadFirstExecutor}.
 *
 * <pre>{@code
 * Server server = ThreadFirstGrpc.install(pool, builder).build().start();
 * }</pre>
 *
 * <p>Each method is a route, and health checks are exempt. A call that does not fit or waits too long gets {@code
 * UNAVAILABLE}, and one whose deadline passes gets {@code DEADLINE_EXCEEDED}; neither reaches its method. The pool is
 * borrowed: stop the server first, then close the pool.
 *
 * <p>A shed call carries no push-back by default, since that would delay a retry on another server. A call's single
 * message counts twice in the byte budget until it is parsed, for the buffers that it pins, and six times while other
 * uploads are being shed. The pool's {@code completed()} counts a call's later events too, such as its end. Method
 * look-up and {@code Context} cancellation run on gRPC's I/O threads.
 */
public final class ThreadFirstGrpc {
    private ThreadFirstGrpc() {}

    /** As {@link #install(ThreadFirstExecutor, ServerBuilder, GateOptions)}, with the default options. */
    public static <B extends ServerBuilder<?>> B install(ThreadFirstExecutor pool, B builder) {
        return install(pool, builder, GateOptions.defaults());
    }

    /**
     * Replaces the builder's {@code executor} and {@code callExecutor}, and returns the builder. Call it once, after adding
     * the interceptors: one that is added later also sees shed calls, on threads that it must not block.
     *
     * @param options for these, a call's path is {@code /package.Service/Method} and its headers are its metadata. A
     *     rule for a whole service makes that one route. The call's deadline takes the place of a deadline header. Two
     *     things in the shed response count: status 429 gives {@code RESOURCE_EXHAUSTED}, and a {@code
     *     grpc-retry-pushback-ms} header is sent.
     * @throws IllegalArgumentException if the tenant header cannot be a key of text metadata
     */
    public static <B extends ServerBuilder<?>> B install(ThreadFirstExecutor pool, B builder, GateOptions options) {
        String name = Objects.requireNonNull(pool, "pool").getName();
        Objects.requireNonNull(builder, name + ": builder must not be null");
        GrpcGate gate = new GrpcGate(pool, Objects.requireNonNull(options, name + ": options must not be null"));
        builder.directExecutor().callExecutor(gate).intercept(gate).addStreamTracerFactory(gate);
        return builder;
    }
}
