package io.threadfirst.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Probes whose tasks block, so that each needs a thread of its own. */
final class BlockingTasks {
    static final Metric MEDIAN_WAIT = Metric.less("median wait", "µs");
    static final Metric P99_WAIT = Metric.less("p99 wait", "µs");
    static final Metric CPU = Metric.less("CPU", "µs/task");
    static final Metric SUBMITTER = Metric.less("submitter's time", "ms");
    static final Metric ALL_STARTED = Metric.less("all started", "ms");

    private static final int PERIOD_MILLIS = 10;
    private static final int BLOCK_MILLIS = 5;

    private BlockingTasks() {}

    interface Blocking {
        void run() throws InterruptedException;
    }

    static void block(Blocking call) {
        try {
            call.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Batches on a fixed schedule. A wait counts from when its batch was due, so a slow submit is not hidden. */
    static Probe steady(Executor pool, int batch) {
        // The batches alone are too few calls to get the code compiled.
        new Burst(batch, 0).repeatOn(pool, 300);
        return millis -> {
            long[] waits = new long[(int) Math.max(1, millis / PERIOD_MILLIS) * batch];
            CountDownLatch finished = new CountDownLatch(waits.length);
            Usage cpu = Usage.cpuNanos();
            long start = System.nanoTime();
            for (int i = 0; i < waits.length; i++) {
                int index = i;
                long due = start + (i / batch + 1L) * PERIOD_MILLIS * 1_000_000;
                for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
                    LockSupport.parkNanos(left);
                }
                pool.execute(() -> {
                    waits[index] = System.nanoTime() - due;
                    block(() -> Thread.sleep(BLOCK_MILLIS));
                    finished.countDown();
                });
            }
            finished.await();
            double cpuNanos = cpu.total();
            Arrays.sort(waits);
            return Map.of(
                    MEDIAN_WAIT.key(), (double) waits[waits.length / 2] / 1e3,
                    P99_WAIT.key(), (double) waits[waits.length * 99 / 100] / 1e3,
                    CPU.key(), cpuNanos / 1e3 / waits.length);
        };
    }

    /** One task for each thread that a new pool may start. Building and stopping the pool are not timed. */
    static Probe cold(String contender) {
        return millis -> {
            List<Double> submitter = new ArrayList<>();
            List<Double> allStarted = new ArrayList<>();
            long end = System.nanoTime() + millis * 1_000_000;
            do {
                Pool pool = Pool.of(contender);
                long[] starts = new long[Pool.MAX_THREADS];
                CountDownLatch started = new CountDownLatch(starts.length);
                CountDownLatch release = new CountDownLatch(1);
                // Lets the threads that a pool starts by itself come to rest.
                Thread.sleep(10);
                long start = System.nanoTime();
                for (int i = 0; i < starts.length; i++) {
                    int index = i;
                    pool.executor().execute(() -> {
                        starts[index] = System.nanoTime() - start;
                        started.countDown();
                        // Timed, because some peers leave a task queued behind the others until one of them ends.
                        block(() -> release.await(500, TimeUnit.MILLISECONDS));
                    });
                }
                submitter.add((double) (System.nanoTime() - start) / 1e6);
                started.await();
                allStarted.add((double) Arrays.stream(starts).max().orElseThrow() / 1e6);
                release.countDown();
                pool.stop().close();
            } while (System.nanoTime() - end < 0);
            return Map.of(
                    SUBMITTER.key(), Spread.of(submitter).median(),
                    ALL_STARTED.key(), Spread.of(allStarted).median());
        };
    }
}
