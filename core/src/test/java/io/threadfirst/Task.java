package io.threadfirst;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** A task or request that records what happened to it, and holds its thread until it is released. */
final class Task implements Sheddable {
    private final CompletableFuture<Thread> started = new CompletableFuture<>();
    private final CompletableFuture<ShedReason> shed = new CompletableFuture<>();
    private final CountDownLatch released = new CountDownLatch(1);
    private final AtomicInteger endings = new AtomicInteger();
    private volatile boolean interrupted;

    @Override
    public void run() {
        endings.incrementAndGet();
        started.complete(Thread.currentThread());
        try {
            released.await();
        } catch (InterruptedException e) {
            interrupted = true;
        }
    }

    @Override
    public void shed(ShedReason reason) {
        endings.incrementAndGet();
        shed.complete(reason);
    }

    void release() {
        released.countDown();
    }

    Thread awaitStart() {
        assertThat(started).as("the task's start").succeedsWithin(PoolTestBase.PATIENCE_SECONDS, SECONDS);
        return started.join();
    }

    ShedReason awaitShed() {
        assertThat(shed).as("the request's shedding").succeedsWithin(PoolTestBase.PATIENCE_SECONDS, SECONDS);
        return shed.join();
    }

    boolean hasStarted() {
        return started.isDone();
    }

    /** Returns null unless the request has been shed. */
    ShedReason shedReason() {
        return shed.getNow(null);
    }

    boolean wasInterrupted() {
        return interrupted;
    }

    int endings() {
        return endings.get();
    }
}
