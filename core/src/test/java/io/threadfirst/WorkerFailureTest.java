package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.internal.time.Clock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Errors that strike a worker between tasks, in the pool's own code. */
class WorkerFailureTest extends PoolTestBase {
    private final OutOfMemoryError failure = new OutOfMemoryError("planted");
    private final AtomicReference<Thread> victim = new AtomicReference<>();

    /** Fails once, when the victim next asks for the time, as a parked worker does whenever it wakes. */
    private final Clock failing = new FakeClock() {
        @Override
        public long nanoTime() {
            if (victim.compareAndSet(Thread.currentThread(), null)) {
                throw failure;
            }
            return super.nanoTime();
        }
    };

    private final ThreadFirstExecutor pool = pool(builder(0, 2, 2).clock(failing));

    @Test
    void aParkedWorkerThatFailsIsUncountedAndUnlinked() throws InterruptedException {
        List<Task> tasks = occupy(pool, 2);
        Thread survivor = tasks.get(0).awaitStart();
        Thread worker = tasks.get(1).awaitStart();
        for (Task task : tasks) {
            // One after the other, so that the one that fails is the first to be woken.
            task.release();
            eventually(() -> assertThat(task.awaitStart().getState()).isEqualTo(Thread.State.TIMED_WAITING));
        }

        victim.set(worker);
        LockSupport.unpark(worker);

        worker.join();
        assertThat(pool.getPoolSize()).isEqualTo(1);
        assertThat(log.causes("test: a worker failed between tasks")).containsExactly(failure);
        assertThat(runOne(pool).awaitStart()).isSameAs(survivor);
    }

    @Test
    void aWorkerThatOtherTasksCountOnGoesOn() {
        Task running = occupy(pool, 2).get(0);
        Task waiting = quick();
        pool.execute(waiting);

        victim.set(running.awaitStart());
        running.release();

        assertThat(waiting.awaitStart()).isSameAs(running.awaitStart());
        assertThat(log.causes("test: a worker failed between tasks")).containsExactly(failure);
        awaitSubmitted(pool, 1);
    }

    @Test
    void aHeapThatIsFullAsTheKeepAliveEndsStrandsNothing(@TempDir Path folder) throws Exception {
        Path output = folder.resolve("output");
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx16m",
                        "-XX:+UseSerialGC",
                        "-XX:-UseTLAB",
                        "-cp",
                        System.getProperty("java.class.path"),
                        FullHeap.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            jvm.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS);

            assertThat(output).content().contains("threads 0, exit hooks 1", "the next task ran", "terminated");
        } finally {
            jvm.destroyForcibly();
        }
    }

    static final class FullHeap {
        private static Object[] ballast;

        private FullHeap() {}

        public static void main(String[] args) throws Exception {
            var clock = new FakeClock();
            var pool = ThreadFirstExecutor.builder("heap")
                    .minThreads(0)
                    .clock(clock)
                    .build();
            var exits = new AtomicInteger();
            pool.addThreadExitHook(exits::incrementAndGet);
            Thread worker = pool.submit(Thread::currentThread).get();
            while (worker.getState() != Thread.State.TIMED_WAITING) {
                Thread.onSpinWait();
            }
            clock.skip(Duration.ofMinutes(2));
            // Linking a call takes memory, so these two are made once beforehand.
            LockSupport.unpark(null);
            new Thread().join();

            fillTheHeap();
            LockSupport.unpark(worker);
            worker.join();
            ballast = null;

            System.out.println("threads " + pool.getPoolSize() + ", exit hooks " + exits);
            System.out.println(pool.submit(() -> "the next task ran").get());
            pool.close();
            System.out.println("terminated");
        }

        private static void fillTheHeap() {
            for (int size = 1 << 16; size > 0; ) {
                try {
                    Object[] more = new Object[size];
                    more[0] = ballast;
                    ballast = more;
                } catch (OutOfMemoryError full) {
                    size /= 2;
                }
            }
        }
    }
}
