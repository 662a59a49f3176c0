package io.threadfirst.benchmarks;

import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.grpc.ThreadFirstGrpc;
import io.threadfirst.loadkit.TestServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.Executors;

/** A gRPC server with one unary method, which answers with its request. */
final class GrpcEcho {
    private static final String SERVICE = "bench.Echo";
    private static final String METHOD = SERVICE + "/Call";
    private static final int MESSAGE_BYTES = 100;

    private GrpcEcho() {}

    static ServerProbe start(String contender) throws IOException {
        NettyServerBuilder builder = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(service());
        switch (contender) {
            case "ours" ->
                ThreadFirstGrpc.install(ThreadFirstExecutor.builder("api").build(), builder);
            case "fixed" -> builder.executor(Executors.newFixedThreadPool(TestServer.THREADS));
            case "stock" -> {}
            default -> throw new IllegalArgumentException(contender);
        }
        Server server = builder.build().start();
        return new ServerProbe(server.getPort(), server.getPort(), server::shutdownNow);
    }

    /** Returns calls a second. */
    static double calls(int port, int connections, int streams, long millis) throws Exception {
        // Not compressed, the length, the message.
        byte[] request = ByteBuffer.allocate(1 + Integer.BYTES + MESSAGE_BYTES)
                .putInt(1, MESSAGE_BYTES)
                .array();
        return LoadTools.grpcEchoes(port, "/" + METHOD, request, connections, streams, millis);
    }

    private static ServerServiceDefinition service() {
        MethodDescriptor<byte[], byte[]> method = MethodDescriptor.newBuilder(new Bytes(), new Bytes())
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(METHOD)
                .build();
        return ServerServiceDefinition.builder(SERVICE)
                .addMethod(method, ServerCalls.asyncUnaryCall((request, answer) -> {
                    answer.onNext(request);
                    answer.onCompleted();
                }))
                .build();
    }

    private static final class Bytes implements MethodDescriptor.Marshaller<byte[]> {
        @Override
        public InputStream stream(byte[] message) {
            return new ByteArrayInputStream(message);
        }

        @Override
        public byte[] parse(InputStream stream) {
            try {
                // Not readAllBytes, which takes a buffer of 8 KB for each message.
                return stream.readNBytes(MESSAGE_BYTES);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
