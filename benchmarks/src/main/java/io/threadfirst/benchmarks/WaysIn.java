package io.threadfirst.benchmarks;

import static io.threadfirst.benchmarks.CallSuite.timed;

import io.netty.util.concurrent.DefaultEventExecutorGroup;
import io.netty.util.concurrent.EventExecutorGroup;
import io.threadfirst.benchmarks.CallSuite.Repetition;
import io.threadfirst.netty.ThreadFirstNetty;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** The ways of handing over empty tasks, other than {@code execute}. Each is timed until the tasks have run. */
final class WaysIn {
    private static final ThreadLocal<String> CONTEXT = ThreadLocal.withInitial(() -> "trace");
    private static final Callable<String> EMPTY = () -> "done";

    private WaysIn() {}

    private static ExecutorService pool(boolean ours) {
        return ours ? Pool.ours().build() : Executors.newFixedThreadPool(Pool.MAX_THREADS);
    }

    private static Repetition burst(int size, Executor executor) {
        Burst burst = new Burst(size, 0);
        return timed(size, () -> burst.runOn(executor));
    }

    static Repetition submit(boolean ours, int size) {
        ExecutorService pool = pool(ours);
        return timed(size, () -> {
            List<Future<String>> futures = new ArrayList<>(size);
            for (int i = 0; i < size; i++) {
                futures.add(pool.submit(EMPTY));
            }
            for (Future<String> future : futures) {
                future.get();
            }
        });
    }

    static Repetition invokeAll(boolean ours, int size) {
        ExecutorService pool = pool(ours);
        return timed(size, () -> pool.invokeAll(Collections.nCopies(size, EMPTY)));
    }

    static Repetition force(boolean ours, int size) {
        return burst(size, ours ? Pool.ours().build()::force : pool(false));
    }

    static Repetition admit(boolean ours, int size) {
        if (!ours) {
            return burst(size, pool(false));
        }
        Admission admission = Admission.to(Pool.ours().build());
        Repetition burst = burst(size, admission);
        return () -> {
            double nanos = burst.nanosEach();
            admission.requireNoneRefused();
            return nanos;
        };
    }

    static Repetition decorated(boolean ours, int size) {
        if (ours) {
            return burst(size, Pool.ours().taskDecorator(WaysIn::withContext).build());
        }
        Executor pool = pool(false);
        return burst(size, task -> pool.execute(withContext(task)));
    }

    private static Runnable withContext(Runnable task) {
        String carried = CONTEXT.get();
        return () -> {
            String own = CONTEXT.get();
            CONTEXT.set(carried);
            try {
                task.run();
            } finally {
                CONTEXT.set(own);
            }
        };
    }

    /** Four tasks for each channel, dealt in turn. */
    static Repetition nettyGroup(boolean ours, int channels) {
        EventExecutorGroup group =
                ours ? ThreadFirstNetty.group(Pool.ours().build()) : new DefaultEventExecutorGroup(Pool.MAX_THREADS);
        Executor[] executors = Stream.generate(group::next).limit(channels).toArray(Executor[]::new);
        int[] turn = {0};
        return burst(4 * channels, task -> {
            turn[0] = (turn[0] + 1) % channels;
            executors[turn[0]].execute(task);
        });
    }
}
