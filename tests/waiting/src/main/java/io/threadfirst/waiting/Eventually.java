package io.threadfirst.waiting;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.Awaitility;

/** Waits that are long enough for a loaded machine, and cost nothing on a quiet one. */
public final class Eventually {
    /** How long a test waits for something that must happen. Only a failing test waits that long. */
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience.seconds", 30));

    private Eventually() {}

    /** Repeats the assertion, on the calling thread, until it holds. */
    public static void eventually(ThrowingCallable assertion) {
        Awaitility.await()
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .untilAsserted(assertion::call);
    }

    public static void until(Callable<Boolean> condition) {
        eventually(() -> assertThat(condition.call()).isTrue());
    }

    public static void awaitCount(String what, LongSupplier count, long expected) {
        eventually(() -> assertThat(count.getAsLong()).as(what).isEqualTo(expected));
    }

    public static <T> T resultOf(Future<T> future) {
        try {
            return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | InterruptedException | TimeoutException e) {
            throw new AssertionError("no result: " + e, e);
        }
    }

    /** Takes the next element, once there is one. */
    public static <T> T nextOf(BlockingQueue<T> queue) {
        eventually(() -> assertThat(queue).isNotEmpty());
        return queue.remove();
    }

    /** Runs a call that blocks on a thread of its own, since the common pool may have only one. */
    public static Future<Void> inBackground(ThrowingCallable call) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        Runnable task = () -> {
            try {
                call.call();
                done.complete(null);
            } catch (Throwable failure) {
                done.completeExceptionally(failure);
            }
        };
        new Thread(task, "background").start();
        return done;
    }
}
