package com.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerBuilder;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.grpc.ThreadFirstGrpc;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** Calls its own server, prints the name of the handler's thread, and exits. */
public final class App {
    private static final MethodDescriptor<String, String> WHO = MethodDescriptor.newBuilder(new Text(), new Text())
            .setFullMethodName("example.Threads/Who")
            .setType(MethodDescriptor.MethodType.UNARY)
            .build();

    private App() {}

    public static void main(String[] args) throws Exception {
        ServerBuilder<?> builder = NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
                .addService(ServerServiceDefinition.builder("example.Threads")
                        .addMethod(WHO, ServerCalls.asyncUnaryCall((request, replies) -> {
                            replies.onNext(Thread.currentThread().getName());
                            replies.onCompleted();
                        }))
                        .build());
        try (ThreadFirstExecutor pool = ThreadFirstExecutor.builder("consumer").build()) {
            Server server = ThreadFirstGrpc.install(pool, builder).build().start();
            ManagedChannel channel = ManagedChannelBuilder.forAddress("127.0.0.1", server.getPort())
                    .usePlaintext()
                    .build();
            try {
                CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(30, TimeUnit.SECONDS);
                System.out.println(ClientCalls.blockingUnaryCall(channel, WHO, options, ""));
            } finally {
                channel.shutdownNow();
                server.shutdown().awaitTermination();
            }
        }
    }

    private static final class Text implements MethodDescriptor.Marshaller<String> {
        @Override
        public InputStream stream(String value) {
            return new ByteArrayInputStream(value.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream stream) {
            try {
                return new String(stream.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
