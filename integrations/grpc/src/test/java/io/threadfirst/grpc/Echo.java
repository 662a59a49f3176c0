package io.threadfirst.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.ServerServiceDefinition;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** A service of strings, which needs no generated code. */
final class Echo {
    /** Too long for the pool to learn as a word. */
    static final String NAME = "com.example.messaging.v1.EchoService";

    static final MethodDescriptor<String, String> SLOW = method(NAME + "/Slow", MethodType.UNARY);
    static final MethodDescriptor<String, String> FAST = method(NAME + "/Fast", MethodType.UNARY);
    static final MethodDescriptor<String, String> CHAT = method(NAME + "/Chat", MethodType.BIDI_STREAMING);

    /** Each slow call waits for a permit, as does a chat that is told to "stall". */
    final Semaphore backend = new Semaphore(0);

    final List<String> started = new CopyOnWriteArrayList<>();
    final List<String> endedChats = new CopyOnWriteArrayList<>();
    final AtomicInteger parsed = new AtomicInteger();

    ServerServiceDefinition service() {
        MethodDescriptor.Marshaller<String> counting = new Text(parsed);
        return ServerServiceDefinition.builder(NAME)
                .addMethod(SLOW.toBuilder(counting, counting).build(), ServerCalls.asyncUnaryCall(this::slow))
                .addMethod(FAST, ServerCalls.asyncUnaryCall(Echo::fast))
                .addMethod(CHAT, ServerCalls.asyncBidiStreamingCall(this::chat))
                .build();
    }

    private void slow(String request, StreamObserver<String> replies) {
        stall(request);
        fast(request, replies);
    }

    private void stall(String request) {
        started.add(request.substring(0, Math.min(20, request.length())));
        backend.acquireUninterruptibly();
    }

    static void fast(String request, StreamObserver<String> replies) {
        failIfAsked(request);
        replies.onNext(Thread.currentThread().getName());
        replies.onCompleted();
    }

    private static void failIfAsked(String request) {
        if (request.equals("exception")) {
            throw new IllegalStateException("as asked");
        } else if (request.equals("error")) {
            throw new LinkageError("as asked");
        }
    }

    private StreamObserver<String> chat(StreamObserver<String> replies) {
        ((ServerCallStreamObserver<String>) replies).setOnCloseHandler(() -> endedChats.add("completed"));
        return new StreamObserver<>() {
            @Override
            public void onNext(String message) {
                failIfAsked(message);
                if (message.equals("stall")) {
                    stall(message);
                }
                replies.onNext(message);
            }

            @Override
            public void onError(Throwable cause) {
                endedChats.add("cancelled");
            }

            @Override
            public void onCompleted() {
                replies.onCompleted();
            }
        };
    }

    static MethodDescriptor<String, String> method(String name, MethodType type) {
        Text text = new Text(new AtomicInteger());
        return MethodDescriptor.newBuilder(text, text)
                .setFullMethodName(name)
                .setType(type)
                .build();
    }

    private record Text(AtomicInteger parsed) implements MethodDescriptor.Marshaller<String> {
        @Override
        public InputStream stream(String value) {
            return new ByteArrayInputStream(value.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream stream) {
            parsed.incrementAndGet();
            try {
                return new String(stream.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
