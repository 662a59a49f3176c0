package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An accepted task runs once, or is handed back, or is shed with notice; a refused one never runs. */
class ExactlyOnceTest extends PoolTestBase {

    private static final class Counted implements Sheddable {
        private final AtomicIntegerArray endings;
        private final int id;

        Counted(AtomicIntegerArray endings, int id) {
            this.endings = endings;
            this.id = id;
        }

        @Override
        public void run() {
            endings.incrementAndGet(id);
        }

        @Override
        public void shed(ShedReason reason) {
            run();
        }
    }

    @ParameterizedTest(name = "shutdownNow: {0}")
    @ValueSource(booleans = {false, true})
    void aTaskSubmittedDuringShutdownRunsOrIsRejected(boolean now) throws Exception {
        for (int round = 0; round < 100; round++) {
            var pool = pool(0, 3, 20);
            var endings = new AtomicIntegerArray(200);
            int stopAt = round;

            Threads.together(2, submitter -> {
                for (int i = 0; i < 100; i++) {
                    if (submitter == 0 && i == stopAt && now) {
                        pool.shutdownNow().forEach(Runnable::run);
                    } else if (submitter == 0 && i == stopAt) {
                        pool.shutdown();
                    }
                    executeOrRunHere(pool, new Counted(endings, submitter * 100 + i));
                }
            });

            awaitTermination(pool);
            assertEachEndedOnce(endings);
        }
    }

    @Test
    void aRemovedTaskNeverRunsAndAnyOtherDoes() throws Exception {
        var pool = pool(0, 2, 50);
        var endings = new AtomicIntegerArray(60_000);

        Threads.together(3, submitter -> {
            for (int id = submitter; id < endings.length(); id += 3) {
                var task = new Counted(endings, id);
                executeOrRunHere(pool, task);
                Runnable back = id % 2 == 0 ? pool.getQueue().poll() : pool.remove(task) ? task : null;
                if (back != null) {
                    back.run();
                }
            }
        });

        awaitSubmitted(pool, 0);
        assertEachEndedOnce(endings);
    }

    @Test
    void aRequestRunsOrIsShedOrIsWithdrawn() throws Exception {
        var pool = pool(builder(0, 2, 50).maxQueueWait(Duration.ofNanos(50_000)));
        var endings = new AtomicIntegerArray(60_000);

        Threads.together(3, submitter -> {
            for (int id = submitter; id < endings.length(); id += 3) {
                Ticket ticket = pool.admit(new Counted(endings, id));
                if (id % 2 == 0 && ticket.withdraw()) {
                    endings.incrementAndGet(id);
                }
            }
        });

        awaitSubmitted(pool, 0);
        eventually(() -> assertEachEndedOnce(endings));
    }

    private static void executeOrRunHere(ThreadFirstExecutor pool, Runnable task) {
        try {
            pool.execute(task);
        } catch (RejectedExecutionException refused) {
            task.run();
        }
    }

    static void assertEachEndedOnce(AtomicIntegerArray endings) {
        assertThat(IntStream.range(0, endings.length()).filter(id -> endings.get(id) != 1))
                .as("tasks that did not end exactly once")
                .isEmpty();
    }
}
