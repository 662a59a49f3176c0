package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.Factory.Fault;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Puts {@code -Dsoak.tasks} accepted tasks through every way in, while limits change, tasks are taken back and thread
 * creation fails. After each round the pool must drain unaided, and every task must have ended exactly once.
 */
@Tag("soak")
class SoakTest extends PoolTestBase {
    private static final long TASKS = Long.getLong("soak.tasks", 50_000_000);
    private static final int SUBMITTERS = 8;
    private static final int ROUND = 200_000;
    private static final List<Fault> FAULTS = List.of(Fault.values());

    private final Factory factory = new Factory();
    private final ThreadFirstExecutor pool =
            pool(builder(0, 8, 1_000).threadFactory(factory).threadRenewalDelay(Duration.ofMillis(1)));
    private final AtomicIntegerArray endings = new AtomicIntegerArray(ROUND);
    private final LongAdder ran = new LongAdder();
    private final LongAdder shed = new LongAdder();
    private final LongAdder refused = new LongAdder();
    private final LongAdder takenBack = new LongAdder();
    private final LongAdder cancelled = new LongAdder();

    private final class Counted implements Sheddable {
        private final int id;

        Counted(int id) {
            this.id = id;
        }

        @Override
        public void run() {
            end(ran);
        }

        @Override
        public void shed(ShedReason reason) {
            boolean admitted = reason != ShedReason.QUEUE_FULL && reason != ShedReason.NO_THREAD;
            shed.increment();
            end(admitted ? takenBack : refused);
        }

        void end(LongAdder how) {
            how.increment();
            endings.incrementAndGet(id);
        }
    }

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void noTaskIsLostOrRunTwiceAndTheHeapStaysFlat() throws Exception {
        long heapAfterFirstRound = 0;
        for (int round = 0; ran.sum() + takenBack.sum() + cancelled.sum() < TASKS; round++) {
            int seed = round * SUBMITTERS;
            Threads.together(SUBMITTERS, submitter -> submitShare(submitter, new SplittableRandom(seed + submitter)));
            factory.fault = null;
            awaitSubmitted(pool, 0);
            eventually(() -> ExactlyOnceTest.assertEachEndedOnce(endings));
            for (int id = 0; id < ROUND; id++) {
                endings.set(id, 0);
            }
            heapAfterFirstRound = round == 0 ? Heap.liveBytes() : heapAfterFirstRound;
        }

        long heapGrowth = Heap.liveBytes() - heapAfterFirstRound;
        System.out.printf(
                "ran %s, taken back or expired %s, cancelled %s, refused %s, heap growth %d kB%n",
                ran, takenBack, cancelled, refused, heapGrowth / 1_000);
        // A future that is cancelled after a worker took it counts as completed, though its task never ran.
        assertThat(pool.getCompletedTaskCount()).isBetween(ran.sum(), ran.sum() + cancelled.sum());
        assertThat(pool.stats().shed()).isEqualTo(shed.sum());
        assertThat(factory.reported).isEmpty();
        assertThat(heapGrowth).isLessThan(4_000_000);
    }

    private void submitShare(int submitter, SplittableRandom random) throws InterruptedException {
        for (int id = submitter; id < ROUND; id += SUBMITTERS) {
            if (random.nextInt(2_000) == 0) {
                disturb(random);
            }
            Counted task = new Counted(id);
            try {
                submit(task, random.nextInt(20));
            } catch (RejectedExecutionException rejected) {
                task.end(refused);
            }
        }
    }

    private void submit(Counted task, int choice) throws InterruptedException {
        switch (choice) {
            case 0 -> {
                pool.execute(task);
                if (pool.remove(task)) {
                    task.end(takenBack);
                }
            }
            case 1 -> {
                if (pool.admit(task).withdraw()) {
                    task.end(takenBack);
                }
            }
            case 2, 3 -> submitAndCancel(task);
            case 4, 5, 6, 7 -> pool.admit(task);
            case 8 -> pool.force(task);
            case 9, 10, 11 -> {
                if (!pool.getQueue().offer(task, 5, TimeUnit.MILLISECONDS)) {
                    task.end(refused);
                }
            }
            default -> pool.execute(task);
        }
    }

    /** Cancelling also succeeds on a future that is running, so the two sides claim the task. */
    private void submitAndCancel(Counted task) {
        var claimed = new AtomicBoolean();
        Future<?> future = pool.submit(() -> {
            if (claimed.compareAndSet(false, true)) {
                task.run();
            }
        });
        if (future.cancel(true) && claimed.compareAndSet(false, true)) {
            task.end(cancelled);
        }
    }

    private void disturb(SplittableRandom random) {
        int max = 1 + random.nextInt(32);
        pool.reconfigure(limits -> limits.maxThreads(max)
                .minThreads(random.nextInt(Math.min(max, 3)))
                .queueCapacity(random.nextInt(10) == 0 ? 0 : random.nextInt(2_000))
                .keepAlive(Duration.ofNanos(random.nextInt(2_000_000)))
                .maxQueueWait(Duration.ofNanos(1_000 + random.nextInt(5_000_000)))
                .strictFifo(random.nextBoolean()));
        factory.fault = random.nextInt(5) == 0 ? FAULTS.get(random.nextInt(FAULTS.size())) : null;
        if (random.nextInt(10) == 0) {
            pool.renewThreads();
        }
    }
}
