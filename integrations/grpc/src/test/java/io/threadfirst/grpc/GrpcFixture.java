package io.threadfirst.grpc;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.until;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import io.threadfirst.GateOptions;
import io.threadfirst.RouteStats;
import io.threadfirst.kit.Fixture;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A server with the {@link Echo} service on the test's pool, and a channel to it. */
abstract class GrpcFixture extends Fixture {
    final Echo echo = new Echo();
    Server server;
    Channel channel;
    private Channel plain;

    @Override
    protected int port() {
        return server.getPort();
    }

    void start(ServerBuilder<?> builder) throws IOException {
        builder.addService(echo.service());
        Server server = ThreadFirstGrpc.install(pool, builder).build().start();
        use(server);
    }

    void start(ServerBuilder<?> builder, GateOptions options) throws IOException {
        builder.addService(echo.service());
        use(ThreadFirstGrpc.install(pool, builder, options).build().start());
    }

    private void use(Server started) {
        server = started;
        atEnd(() -> {
            echo.backend.release(10_000);
            assertThat(started.shutdown().awaitTermination(PATIENCE.toSeconds(), SECONDS))
                    .as("the server ended")
                    .isTrue();
        });
        connect(Transport.channelTo(started));
    }

    void connect(ManagedChannelBuilder<?> builder) {
        ManagedChannel opened = builder.build();
        atEnd(opened::shutdownNow);
        plain = opened;
        channel = opened;
    }

    /** Gives later calls this header, in place of any earlier one. */
    void sendHeader(String name, String value) {
        Metadata headers = new Metadata();
        headers.put(GatedCall.key(name), value);
        channel = ClientInterceptors.intercept(plain, MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    /** Makes slow calls until that many run, and nothing else does. */
    List<Replies> occupy(int threads) {
        List<Replies> calls = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            calls.add(call("running"));
            until(() -> echo.started.size() == calls.size() && pool.getSubmittedCount() == calls.size());
            // A call can take two turns on the pool, and its route hears last that the first has ended.
            awaitCount("running in routes", this::runningInRoutes, calls.size());
        }
        return calls;
    }

    private int runningInRoutes() {
        return pool.stats().routes().stream().mapToInt(RouteStats::running).sum();
    }

    Replies enqueue(String request) {
        int before = pool.stats().backlog();
        Replies replies = call(request);
        awaitBacklog(before + 1);
        return replies;
    }

    Replies call(String request) {
        return call(Echo.SLOW, request);
    }

    Replies call(MethodDescriptor<String, String> method, String request) {
        Replies replies = new Replies();
        ClientCalls.asyncUnaryCall(channel.newCall(method, CallOptions.DEFAULT), request, replies);
        return replies;
    }

    /** Opens a call whose messages the test sends, even if the server takes just one. */
    StreamObserver<String> open(MethodDescriptor<String, String> method, CallOptions options, Replies replies) {
        MethodDescriptor<String, String> streaming =
                Echo.method(method.getFullMethodName(), MethodDescriptor.MethodType.BIDI_STREAMING);
        return ClientCalls.asyncBidiStreamingCall(channel.newCall(streaming, options), replies);
    }

    /** Returns a stream that has started and holds no thread. */
    StreamObserver<String> chat(Replies replies) {
        StreamObserver<String> requests = open(Echo.CHAT, CallOptions.DEFAULT, replies);
        requests.onNext("hello");
        until(() -> replies.messages.size() == 1);
        awaitIdle();
        return requests;
    }
}
