package io.threadfirst.benchmarks;

import io.threadfirst.loadkit.Figures;
import io.threadfirst.loadkit.VirtualThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** The executor alone, beside the other pools that people use for blocking work. */
final class ExecutorSuite {
    /** About a microsecond of {@link Burst}'s arithmetic. */
    private static final int MICROSECOND = 500;

    private static final List<Contender> POOLS = List.of(
            Contender.OURS,
            Contender.peer("tomcat"),
            Contender.peer("dubbo"),
            Contender.peer("jetty"),
            Contender.peer("jboss"),
            Contender.peer("jdk"));

    private ExecutorSuite() {}

    static Suite create() {
        List<Row> rows = new ArrayList<>();
        for (int size : new int[] {100, 5000}) {
            for (int submitters : new int[] {1, 2, 8}) {
                rows.add(bursts(size, submitters).inQuickMode(size == 100 ? submitters == 1 : submitters == 8));
            }
        }
        rows.add(row(
                        "burst-100-1us",
                        "bursts of 100 tasks of about 1 µs, 1 submitter",
                        pool -> ShortTasks.bursts(pool, 100, 1, MICROSECOND),
                        ShortTasks.THROUGHPUT)
                .inQuickMode(false));
        rows.add(bursts(16, 1));
        rows.addAll(List.of(
                requests("admit-30", 30, 1).inQuickMode(false),
                requests("admit-300", 300, 1),
                requests("admit-5000", 5000, 1).inQuickMode(false),
                requests("admit-300x2", 300, 2).inQuickMode(false)));
        rows.add(row("round-trip", "one task at a time", ShortTasks::roundTrip, ShortTasks.ROUND_TRIP));
        rows.add(Row.of(
                "steady",
                "32 tasks every 10 ms, each blocking for 5 ms",
                contenders(true),
                contender -> BlockingTasks.steady(Pool.of(contender).executor(), 32),
                BlockingTasks.MEDIAN_WAIT,
                BlockingTasks.P99_WAIT,
                BlockingTasks.CPU));
        rows.add(Row.of(
                "cold",
                "cold burst of 200 blocking tasks",
                contenders(true),
                BlockingTasks::cold,
                BlockingTasks.SUBMITTER,
                BlockingTasks.ALL_STARTED));
        rows.add(row("allocation", "each `execute`", ShortTasks::allocation, ShortTasks.ALLOCATION.withoutRatio())
                .inQuickMode(false));
        rows.add(row("idle", "idle pool", ShortTasks::idle, ShortTasks.IDLE_CPU.withoutRatio())
                .inQuickMode(false));
        rows.add(row(
                        "one-core",
                        "a task each millisecond, the JVM told of one core",
                        ShortTasks::trickle,
                        ShortTasks.WORKER_CPU)
                .withJvmFlag("-XX:ActiveProcessorCount=1")
                .inQuickMode(false));
        return new Suite("executor", "Executor", rows, new Suite.Pace(1200, 0, 5, 400), new Suite.Pace(500, 0, 3, 150));
    }

    private static Row bursts(int size, int submitters) {
        return row(
                "burst-" + size + "x" + submitters,
                title(size, "empty tasks", submitters),
                pool -> ShortTasks.bursts(pool, size, submitters, 0),
                ShortTasks.THROUGHPUT);
    }

    private static Row requests(String id, int size, int submitters) {
        int most = size * submitters;
        // A worker may still hold its permit from the last burst.
        int permits = most + Pool.MAX_THREADS;
        Probe.Factory probe = contender -> ShortTasks.requests(
                contender.equals(Contender.OURS.id())
                        ? Admission.to(Pool.ours().queueCapacity(most).build())
                        : Admission.behindLimiter(Pool.of(contender).executor(), permits),
                size,
                submitters);
        return Row.of(
                id, title(size, "empty requests with protection", submitters), POOLS, probe, ShortTasks.THROUGHPUT);
    }

    private static String title(int size, String items, int submitters) {
        return "bursts of %s %s, %d submitter%s"
                .formatted(Figures.format(size), items, submitters, submitters == 1 ? "" : "s");
    }

    private static Row row(String id, String title, Function<Executor, Probe> probe, Metric metric) {
        return Row.of(
                id,
                title,
                contenders(false),
                contender -> probe.apply(Pool.of(contender).executor()),
                metric);
    }

    private static List<Contender> contenders(boolean tasksBlock) {
        List<Contender> contenders = new ArrayList<>(POOLS);
        // With a thread for each core, it is not meant for tasks that block.
        if (!tasksBlock) {
            contenders.add(Contender.reference("forkjoin"));
        }
        if (VirtualThreads.AVAILABLE) {
            contenders.add(Contender.reference("virtual"));
        }
        return contenders;
    }
}
