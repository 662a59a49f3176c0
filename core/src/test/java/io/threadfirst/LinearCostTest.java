package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Ten times the work must cost about ten times the CPU time, where a quadratic path would cost a hundred. */
@Tag("soak")
class LinearCostTest extends PoolTestBase {
    /** Leaves room for cache misses, which the larger size has and the smaller does not. */
    private static final double MOST = 50;

    private final ThreadFirstExecutor stuck = pool(builder(0, 1, 200_000).clock(clock));

    LinearCostTest() {
        occupy(stuck, 1);
    }

    @Test
    void expiring() {
        assertLinear("expiring", 10_000, count -> {
            for (int i = 0; i < count; i++) {
                stuck.admit(Requests.of(() -> {}, reason -> {}));
            }
            return cpuToEmpty(() -> clock.advance(stuck.getMaxQueueWait()));
        });
    }

    /** Random access costs what the cache makes it cost, so both sizes cancel 100,000 futures: in ten pools, or in one. */
    @Test
    void cancellingInAnyOrder() {
        List<ThreadFirstExecutor> pools = Stream.generate(
                        () -> pool(builder(0, 1, 200_000).clock(clock)))
                .limit(10)
                .toList();
        pools.forEach(pool -> occupy(pool, 1));
        assertLinear("cancelling", 10_000, count -> {
            int poolCount = 100_000 / count;
            List<Future<?>> futures = new ArrayList<>();
            for (int i = 0; i < poolCount * count; i++) {
                futures.add(pools.get(i / count).submit(() -> {}));
            }
            Collections.shuffle(futures, new Random(1));
            long cost = cpuToEmpty(() -> futures.forEach(future -> future.cancel(false)));
            assertThat(pools).allMatch(pool -> pool.getQueue().isEmpty());
            return cost / poolCount;
        });
    }

    @Test
    void purging() {
        assertLinear("purging", 10_000, count -> {
            for (int i = 0; i < count; i++) {
                var future = new FutureTask<>(() -> 0);
                stuck.execute(future);
                future.cancel(false);
            }
            return cpuToEmpty(stuck::purge);
        });
    }

    @Test
    void draining() {
        assertLinear("draining", 10_000, count -> {
            Stream.generate(Task::new).limit(count).forEach(stuck::execute);
            return cpuToEmpty(() -> stuck.getQueue().drainTo(new ArrayList<>()));
        });
    }

    /** Ten rounds, so that the smaller size runs long enough for the process's CPU clock. */
    @Test
    void handingOffToEveryThread() {
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        assertLinear("waking threads", 200, threads -> {
            try (var pool = pool(threads, threads, 0)) {
                warm(pool, threads);
                long before = system.getProcessCpuTime();
                for (int round = 0; round < 10; round++) {
                    occupy(pool, threads).forEach(Task::release);
                    awaitSubmitted(pool, 0);
                }
                assertThat(pool.getLargestPoolSize()).isEqualTo(threads);
                return system.getProcessCpuTime() - before;
            }
        });
    }

    private long cpuToEmpty(Runnable action) {
        long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        action.run();
        long cost = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before;
        assertThat(stuck.getQueue().size()).isZero();
        return cost;
    }

    private static void assertLinear(String what, int size, IntToLongFunction costOf) {
        // The larger size goes first, which also warms the code up for the smaller.
        long large = cheapest(costOf, size * 10);
        long small = cheapest(costOf, size);
        System.out.printf(
                "%s: %,d cost %,d us; %,d cost %,d us%n", what, size, small / 1_000, size * 10, large / 1_000);
        assertThat((double) large / small).isLessThan(MOST);
    }

    private static long cheapest(IntToLongFunction costOf, int size) {
        return IntStream.range(0, 5)
                .mapToLong(run -> costOf.applyAsLong(size))
                .min()
                .orElseThrow();
    }
}
