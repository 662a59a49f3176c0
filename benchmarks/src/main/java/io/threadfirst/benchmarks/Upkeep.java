package io.threadfirst.benchmarks;

import static io.threadfirst.benchmarks.BlockingTasks.block;
import static io.threadfirst.benchmarks.CallSuite.timed;

import io.threadfirst.ShedReason;
import io.threadfirst.Sheddable;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.benchmarks.CallSuite.Repetition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;

/** The calls that look after a pool, whose cost could grow with its threads or its backlog. */
final class Upkeep {
    private static final int CALLS = 100;

    private Upkeep() {}

    /** Returns a pool with all of its threads started and idle. */
    private static ThreadPoolExecutor pool(boolean ours, int threads) {
        ThreadPoolExecutor pool = ours
                ? Pool.ours().maxThreads(threads).minThreads(threads).build()
                : (ThreadPoolExecutor) Executors.newFixedThreadPool(threads);
        pool.prestartAllCoreThreads();
        return pool;
    }

    private static <P extends ThreadPoolExecutor> P withItsThreadStuck(P pool) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        pool.execute(() -> {
            started.countDown();
            block(new CountDownLatch(1)::await);
        });
        started.await();
        return pool;
    }

    static Repetition stats(boolean ours, int threads) {
        ThreadPoolExecutor pool = pool(ours, threads);
        new Burst(10_000, 0).repeatOn(pool, 50);
        AtomicReference<Object> sink = new AtomicReference<>();
        return timed(CALLS, () -> {
            for (int i = 0; i < CALLS; i++) {
                sink.lazySet(pool instanceof ThreadFirstExecutor own ? own.stats() : getters(pool));
            }
        });
    }

    private static long[] getters(ThreadPoolExecutor pool) {
        return new long[] {
            pool.getPoolSize(),
            pool.getActiveCount(),
            pool.getLargestPoolSize(),
            pool.getCompletedTaskCount(),
            pool.getQueue().size()
        };
    }

    static Repetition resize(boolean ours, int threads) {
        ThreadPoolExecutor pool = pool(ours, threads);
        return timed(CALLS, () -> {
            for (int i = 0; i < CALLS; i++) {
                pool.setMaximumPoolSize(threads + i % 2 * threads);
            }
        });
    }

    /** In random order, until the queue is empty; the JDK's pool needs a {@code purge} for that. */
    static Repetition cancel(boolean ours, int size) throws InterruptedException {
        ThreadPoolExecutor pool = withItsThreadStuck(pool(ours, 1));
        Random random = new Random(1);
        return () -> {
            List<Future<?>> futures = new ArrayList<>(size);
            for (int i = 0; i < size; i++) {
                futures.add(pool.submit(() -> {}));
            }
            Collections.shuffle(futures, random);
            CallSuite.Work cancelAll = () -> {
                futures.forEach(future -> future.cancel(false));
                if (!pool.getQueue().isEmpty()) {
                    pool.purge();
                }
            };
            return timed(size, cancelAll).nanosEach();
        };
    }

    /** The deadline is cut once all are queued, so that waiting for it is not part of the time. */
    static Repetition expire(boolean ours, int size) throws InterruptedException {
        ThreadFirstExecutor pool = withItsThreadStuck((ThreadFirstExecutor) pool(ours, 1));
        return () -> {
            CountDownLatch expired = new CountDownLatch(size);
            Sheddable request = new Sheddable() {
                @Override
                public void run() {
                    throw new IllegalStateException("the only thread is stuck");
                }

                @Override
                public void shed(ShedReason reason) {
                    expired.countDown();
                }
            };
            pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofHours(1)));
            for (int i = 0; i < size; i++) {
                pool.admit(request);
            }
            Thread.sleep(2);
            CallSuite.Work expireAll = () -> {
                pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofMillis(1)));
                expired.await();
            };
            return timed(size, expireAll).nanosEach();
        };
    }

    /** A blocking task for every thread, timed until all have started. */
    static Repetition occupy(boolean ours, int threads) {
        ThreadPoolExecutor pool = pool(ours, threads);
        return () -> {
            CountDownLatch started = new CountDownLatch(threads);
            CountDownLatch release = new CountDownLatch(1);
            CallSuite.Work occupyAll = () -> {
                for (int i = 0; i < threads; i++) {
                    pool.execute(() -> {
                        started.countDown();
                        block(release::await);
                    });
                }
                started.await();
            };
            double nanos = timed(threads, occupyAll).nanosEach();
            release.countDown();
            do {
                Thread.sleep(2);
            } while (pool.getActiveCount() > 0);
            return nanos;
        };
    }
}
