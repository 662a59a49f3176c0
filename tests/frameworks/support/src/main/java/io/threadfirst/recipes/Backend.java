package io.threadfirst.recipes;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** What an application under test calls. It answers nothing until the test releases it. */
public final class Backend {
    final AtomicInteger calls = new AtomicInteger();
    private final CountDownLatch released = new CountDownLatch(1);
    private final CompletableFuture<String> answer = new CompletableFuture<>();

    /** Blocks, then returns the name of the calling thread. */
    public String call() throws InterruptedException {
        calls.incrementAndGet();
        released.await();
        return Thread.currentThread().getName();
    }

    /** Returns at once. */
    public CompletableFuture<String> callAsync() {
        calls.incrementAndGet();
        return answer.copy();
    }

    /** Returns how many calls have begun. */
    public int calls() {
        return calls.get();
    }

    /** Answers every call, now and later. */
    public void release() {
        released.countDown();
        answer.complete("later");
    }
}
