package io.threadfirst.benchmarks;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * What all of the JVM's Java threads have used since a starting point. The sum over threads leaves out the compiler,
 * and is exact to the nanosecond where the process's CPU time moves in steps of 10 ms.
 */
final class Usage {
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

    private final UnaryOperator<long[]> counters;
    private final Map<Long, Long> start;

    private Usage(UnaryOperator<long[]> counters) {
        this.counters = counters;
        this.start = read();
    }

    static Usage cpuNanos() {
        return new Usage(THREADS::getThreadCpuTime);
    }

    static Usage allocatedBytes() {
        return new Usage(THREADS::getThreadAllocatedBytes);
    }

    private Map<Long, Long> read() {
        long[] ids = THREADS.getAllThreadIds();
        long[] values = counters.apply(ids);
        Map<Long, Long> byThread = new HashMap<>();
        for (int i = 0; i < ids.length; i++) {
            if (values[i] >= 0) {
                byThread.put(ids[i], values[i]);
            }
        }
        return byThread;
    }

    double total() {
        return since(read());
    }

    /** As {@link #total}, without the calling thread. */
    @SuppressWarnings("deprecation") // Thread.threadId() needs Java 19.
    double ofOtherThreads() {
        Map<Long, Long> now = read();
        now.remove(Thread.currentThread().getId());
        return since(now);
    }

    private double since(Map<Long, Long> now) {
        return now.entrySet().stream()
                .mapToDouble(thread -> (double) (thread.getValue() - start.getOrDefault(thread.getKey(), 0L)))
                .sum();
    }
}
