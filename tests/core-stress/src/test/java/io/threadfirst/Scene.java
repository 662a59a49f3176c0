package io.threadfirst;

import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.worker.WakePolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One race on a real executor, which Lincheck replays under many interleavings. A wait that never ends, such as one for
 * a stranded task, shows as a deadlock. Lincheck traces every call, so the helpers here are bare.
 *
 * <p>Lincheck searches by the number of thread switches, and a wait uses one up. So a race must come before the scene's
 * first wait, or the search may never reach it: plant its fault to be sure.
 */
public abstract class Scene {
    final StillClock clock = new StillClock();
    /** Which attempt to start a thread fails, counting from 1. */
    volatile int failingStart;

    private int processorCount = 2;
    private final AtomicInteger starts = new AtomicInteger();
    private final CountDownLatch unblocked = new CountDownLatch(1);
    private final List<ThreadFirstExecutor> pools = new ArrayList<>();
    private final List<Probe> probes = new ArrayList<>();

    ThreadFirstExecutor pool(int min, int max, int capacity) {
        return pool(PoolTestBase.builder(min, max, capacity).wakePolicy(new WakePolicy(processorCount, false)));
    }

    /** Runs before a {@link Races.DependsOnProcessorCount} race, in its second scenario. */
    public final void simulateManyProcessors() {
        processorCount = 32;
    }

    /** With no keep-alive, a thread above the minimum tries to retire the moment that it is idle. */
    ThreadFirstExecutor pool(PoolBuilder builder) {
        var pool = builder.keepAlive(Duration.ZERO)
                .threadFactory(this::newThread)
                .clock(clock)
                .build();
        pools.add(pool);
        return pool;
    }

    Thread newThread(Runnable work) {
        return starts.incrementAndGet() == failingStart ? null : new Thread(work);
    }

    /** Returns a wake policy that has seen only tasks that take {@code nanos}. */
    static WakePolicy afterTasksOf(long nanos, int cores, boolean maySpin) {
        var policy = new WakePolicy(cores, maySpin);
        for (int i = 0; i < 8; i++) {
            policy.observe(nanos);
        }
        return policy;
    }

    Probe quick() {
        return remember(new Probe(null));
    }

    /** Returns a task that holds its thread until {@link #unblock} or the end of the scene. */
    Probe blocking() {
        return remember(new Probe(unblocked));
    }

    /** Runs quick tasks, each as soon as the one before has started. */
    void runInTurn(ThreadFirstExecutor pool, int count) throws InterruptedException {
        for (int i = 0; i < count; i++) {
            Probe task = quick();
            pool.execute(task);
            task.await();
        }
    }

    private Probe remember(Probe probe) {
        probes.add(probe);
        return probe;
    }

    void unblock() {
        unblocked.countDown();
    }

    /** Lincheck tries single switches first, and one is enough to put the intruder at any point of the victim. */
    static void race(Runnable intruder, Runnable victim) throws InterruptedException {
        Thread other = new Thread(intruder);
        other.start();
        victim.run();
        other.join();
    }

    static void check(boolean condition, String expectation) {
        if (!condition) {
            throw new AssertionError(expectation);
        }
    }

    /** Runs after every race. */
    public final void end() {
        unblock();
        for (ThreadFirstExecutor pool : pools) {
            pool.close();
            check(pool.getSubmittedCount() == 0 && pool.getPoolSize() == 0, "the counts return to zero");
        }
        for (Probe probe : probes) {
            check(probe.endings.get() == 1, "each task ends exactly once");
        }
    }

    /** A task or request. The script calls {@link #handBack} for one that was refused, removed or withdrawn. */
    static final class Probe implements Sheddable {
        private final AtomicInteger endings = new AtomicInteger();
        private final CountDownLatch ended = new CountDownLatch(1);
        private final CountDownLatch holdUntil;
        volatile boolean ran;

        private Probe(CountDownLatch holdUntil) {
            this.holdUntil = holdUntil;
        }

        @Override
        public void run() {
            ran = true;
            handBack();
            try {
                if (holdUntil != null) {
                    holdUntil.await();
                }
            } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public void shed(ShedReason reason) {
            handBack();
        }

        void handBack() {
            endings.incrementAndGet();
            ended.countDown();
        }

        void withdraw(Ticket ticket) {
            if (ticket.withdraw()) {
                handBack();
            }
        }

        boolean hasEnded() {
            return endings.get() > 0;
        }

        void offerTo(ThreadFirstExecutor pool) {
            if (!pool.getQueue().offer(this)) {
                handBack();
            }
        }

        /** Waits until it has started, or has ended in another way. */
        void await() throws InterruptedException {
            ended.await();
        }
    }

    /** A clock whose alarms ring only in {@link #passTime}. */
    static final class StillClock implements Clock {
        /** Safe without the monitor, into which Lincheck lets the code that it ignores. */
        private final Queue<Alarm> alarms = new ConcurrentLinkedQueue<>();

        private volatile long now;

        /** How far each reading moves the time. A spin ends by the clock, so it needs some. */
        volatile long tick;

        private record Alarm(long due, Runnable action) {}

        @Override
        public long nanoTime() {
            return tick == 0 ? now : advanceBy(tick);
        }

        private synchronized long advanceBy(long nanos) {
            now = now + nanos;
            return now;
        }

        @Override
        public synchronized Future<?> schedule(Runnable action, long delayNanos) {
            var alarm = new FutureTask<>(action, null);
            alarms.add(new Alarm(now + delayNanos, alarm));
            return alarm;
        }

        @Override
        public void close() {}

        void passTime(long nanos) {
            for (Runnable alarm : advance(nanos)) {
                alarm.run();
            }
        }

        private synchronized List<Runnable> advance(long nanos) {
            advanceBy(nanos);
            List<Runnable> due = new ArrayList<>();
            for (Alarm alarm : alarms) {
                if (alarm.due <= now) {
                    due.add(alarm.action);
                }
            }
            return due;
        }
    }
}
