package io.threadfirst.benchmarks;

import io.threadfirst.loadkit.Figures;
import java.util.List;
import java.util.Map;

/** Everything else that users call, small and large, beside the nearest thing in the JDK or Netty. */
final class CallSuite {
    private static final List<Contender> JDK = List.of(Contender.OURS, Contender.peer("jdk"));
    private static final Metric GROWTH = Metric.less("growth", "large ÷ small").withoutRatio();

    /** Prepares one size of a row, for ours or for the peer. */
    interface Case {
        Repetition prepare(boolean ours, int size) throws Exception;
    }

    /** Does the work once, and returns the nanoseconds for each item. */
    interface Repetition {
        double nanosEach() throws Exception;
    }

    interface Work {
        void run() throws Exception;
    }

    private CallSuite() {}

    static Suite create() {
        List<Row> rows = List.of(
                row("submit", "`submit`, then `get`", "tasks", 10, 10_000, JDK, WaysIn::submit),
                row("invoke-all", "`invokeAll`", "tasks", 10, 10_000, JDK, WaysIn::invokeAll),
                row("force", "`force`, beside `execute`", "tasks", 10, 10_000, JDK, WaysIn::force),
                row("admit", "`admit`, beside `execute`", "requests", 10, 10_000, JDK, WaysIn::admit),
                row(
                        "decorator",
                        "a decorator that carries a thread-local",
                        "tasks",
                        10,
                        10_000,
                        JDK,
                        WaysIn::decorated),
                row(
                        "netty-group",
                        "a task through the Netty group",
                        "channels",
                        10,
                        1000,
                        List.of(Contender.OURS, Contender.peer("netty")),
                        WaysIn::nettyGroup),
                row("stats", "`stats()`, beside five getters", "threads", 200, 2000, JDK, Upkeep::stats),
                row("resize", "`setMaximumPoolSize`", "threads", 200, 2000, JDK, Upkeep::resize),
                row("cancel", "cancelling a queued task", "tasks", 10_000, 100_000, JDK, Upkeep::cancel),
                row(
                        "expire",
                        "expiring a request",
                        "requests",
                        10_000,
                        100_000,
                        List.of(Contender.OURS),
                        Upkeep::expire),
                row("threads", "putting an idle thread to work", "threads", 200, 2000, JDK, Upkeep::occupy));
        return new Suite("calls", "Other calls", rows, new Suite.Pace(1600, 0, 5, 600), new Suite.Pace(500, 0, 2, 200));
    }

    private static Row row(
            String id, String title, String items, int small, int large, List<Contender> contenders, Case work) {
        Metric atSmall = Metric.less(Figures.format(small) + " " + items, "ns each");
        Metric atLarge = Metric.less(Figures.format(large) + " " + items, "ns each");
        Probe.Factory probe = contender -> {
            boolean ours = contender.equals(Contender.OURS.id());
            Repetition few = work.prepare(ours, small);
            Repetition many = work.prepare(ours, large);
            return millis -> {
                double a = mean(few, millis / 2);
                double b = mean(many, millis / 2);
                return Map.of(atSmall.key(), a, atLarge.key(), b, GROWTH.key(), b / a);
            };
        };
        // Where the small case is ten tasks, its cost is one round trip's, and growth says nothing.
        return small > 10
                ? Row.of(id, title, contenders, probe, atSmall, atLarge, GROWTH)
                : Row.of(id, title, contenders, probe, atSmall, atLarge);
    }

    private static double mean(Repetition repetition, long millis) throws Exception {
        long end = System.nanoTime() + millis * 1_000_000;
        double sum = 0;
        int count = 0;
        do {
            sum += repetition.nanosEach();
            count++;
        } while (System.nanoTime() - end < 0);
        return sum / count;
    }

    /** Times the whole of some work. */
    static Repetition timed(int items, Work work) {
        return () -> {
            long start = System.nanoTime();
            work.run();
            return (double) (System.nanoTime() - start) / items;
        };
    }
}
