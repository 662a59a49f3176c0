package io.threadfirst.benchmarks;

import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Probes whose tasks do not block, so that the hand-off is what they measure. */
final class ShortTasks {
    static final Metric THROUGHPUT = Metric.more("throughput", "M tasks/s");
    static final Metric ROUND_TRIP = Metric.less("round trip", "µs");
    static final Metric ALLOCATION = Metric.less("allocation", "bytes");
    static final Metric IDLE_CPU = Metric.less("CPU", "ms/s");
    static final Metric WORKER_CPU = Metric.less("workers' CPU", "µs/task");

    private ShortTasks() {}

    static Probe bursts(Executor pool, int size, int submitters, int steps) {
        ExecutorService threads = Executors.newFixedThreadPool(submitters);
        ThreadLocal<Burst> bursts = ThreadLocal.withInitial(() -> new Burst(size, steps));
        return millis -> {
            Callable<Long> submitter = () -> bursts.get().repeatOn(pool, millis);
            long start = System.nanoTime();
            double tasks = 0;
            for (Future<Long> count : threads.invokeAll(Collections.nCopies(submitters, submitter))) {
                tasks += count.get().doubleValue();
            }
            return Map.of(THROUGHPUT.key(), tasks * 1e3 / (double) (System.nanoTime() - start));
        };
    }

    /** Bursts of empty requests. A refusal fails the run, or it would pass for speed. */
    static Probe requests(Admission admission, int size, int submitters) {
        Probe bursts = bursts(admission, size, submitters, 0);
        return millis -> {
            Map<String, Double> figures = bursts.run(millis);
            admission.requireNoneRefused();
            return figures;
        };
    }

    static Probe roundTrip(Executor pool) {
        Burst one = new Burst(1, 0);
        return millis -> {
            long start = System.nanoTime();
            double tasks = (double) one.repeatOn(pool, millis);
            return Map.of(ROUND_TRIP.key(), (double) (System.nanoTime() - start) / 1e3 / tasks);
        };
    }

    static Probe allocation(Executor pool) {
        Burst burst = new Burst(100, 0);
        return millis -> {
            Usage bytes = Usage.allocatedBytes();
            double tasks = (double) burst.repeatOn(pool, millis);
            return Map.of(ALLOCATION.key(), bytes.total() / tasks);
        };
    }

    static Probe idle(Executor pool) {
        Burst burst = new Burst(100, 0);
        return millis -> {
            burst.repeatOn(pool, 10);
            Thread.sleep(100);
            Usage cpu = Usage.cpuNanos();
            Thread.sleep(millis);
            return Map.of(IDLE_CPU.key(), cpu.ofOtherThreads() / 1e3 / (double) millis);
        };
    }

    /** A task each millisecond: a worker that spins before it parks pays for that every time. */
    static Probe trickle(Executor pool) {
        Burst one = new Burst(1, 0);
        // The trickle alone is too few calls to get the code compiled.
        one.repeatOn(pool, 500);
        return millis -> {
            Usage cpu = Usage.cpuNanos();
            for (long i = 0; i < millis; i++) {
                one.runOn(pool);
                Thread.sleep(1);
            }
            return Map.of(WORKER_CPU.key(), cpu.ofOtherThreads() / 1e3 / (double) millis);
        };
    }
}
