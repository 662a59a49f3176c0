package io.threadfirst.grpc;

import static io.threadfirst.waiting.Eventually.resultOf;

import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** What a client gets from one call. */
final class Replies implements StreamObserver<String> {
    final List<String> messages = new CopyOnWriteArrayList<>();
    volatile Metadata trailers;
    private final CompletableFuture<Status.Code> end = new CompletableFuture<>();

    Status.Code end() {
        return resultOf(end);
    }

    boolean hasEnded() {
        return end.isDone();
    }

    @Override
    public void onNext(String message) {
        messages.add(message);
    }

    @Override
    public void onError(Throwable cause) {
        trailers = Status.trailersFromThrowable(cause);
        end.complete(Status.fromThrowable(cause).getCode());
    }

    @Override
    public void onCompleted() {
        end.complete(Status.Code.OK);
    }
}
