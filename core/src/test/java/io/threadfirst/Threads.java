package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Runs parts of a test on threads of their own. */
final class Threads {
    private Threads() {}

    interface Part {
        void run(int index) throws Exception;
    }

    /** Starts {@code count} parts at the same moment, waits for them, and passes on the first failure. */
    static void together(int count, Part part) throws Exception {
        var start = new CyclicBarrier(count);
        List<Future<?>> parts = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            parts.add(new Call<>(() -> {
                        start.await();
                        part.run(index);
                        return null;
                    })
                    .future);
        }
        for (Future<?> each : parts) {
            each.get();
        }
    }

    /** Starts a call that is expected to block, and returns once it does. */
    static <T> Call<T> blockedIn(Callable<T> body) {
        Call<T> call = new Call<>(body);
        eventually(() -> {
            if (!PoolTestBase.isWaiting(call.thread)) {
                throw new AssertionError("the call does not block");
            }
        });
        return call;
    }

    static final class Call<T> {
        private final FutureTask<T> future;
        private final Thread thread;

        Call(Callable<T> body) {
            future = new FutureTask<>(body);
            thread = new Thread(future, "test-caller");
            thread.setDaemon(true);
            thread.start();
        }

        Thread.State state() {
            return thread.getState();
        }

        void interrupt() {
            thread.interrupt();
        }

        T result() throws Exception {
            return future.get(PoolTestBase.PATIENCE_SECONDS, SECONDS);
        }
    }
}
