package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The pool lets go of a task as soon as it has ended, however it ended. */
class MemoryTest extends PoolTestBase {
    private final ThreadFirstExecutor pool = pool(builder(1, 1, 10).clock(clock));

    private static void assertCollectedAfter(Consumer<Sheddable> use) {
        assertCollected(afterUse(use));
    }

    private static Reference<?> afterUse(Consumer<Sheddable> use) {
        Sheddable task = Requests.of(() -> {}, reason -> {});
        use.accept(task);
        return new WeakReference<>(task);
    }

    private static void assertCollected(Reference<?> reference) {
        eventually(() -> {
            System.gc();
            assertThat(reference.refersTo(null)).as("collected").isTrue();
        });
    }

    private void stall() {
        occupy(pool, 1);
        pool.execute(quick());
        pool.admit(quick());
    }

    @Test
    void anIdleWorkerKeepsNeitherItsFirstNorItsLastTask() {
        assertCollectedAfter(pool::execute);
        assertCollectedAfter(pool::execute);
        assertCollectedAfter(pool::admit);
    }

    @Test
    void aCancelledOrRemovedTaskIsFreedBehindOneThatCannotStart() {
        stall();

        assertCollectedAfter(task -> {
            pool.execute(task);
            pool.remove(task);
        });
        Future<?> future = pool.submit(quick());
        future.cancel(false);
        var reference = new WeakReference<>(future);
        future = null;
        assertCollected(reference);
    }

    @Test
    void aWithdrawnOrExpiredRequestIsFreedWhileEveryWorkerIsStuck() {
        stall();

        assertCollectedAfter(request -> pool.admit(request).withdraw());
        assertCollectedAfter(request -> {
            pool.admit(request);
            clock.advance(pool.getMaxQueueWait());
        });
    }

    @Test
    void aKeptTicketDoesNotKeepItsNeighbours() {
        stall();
        Ticket kept = pool.admit(quick());

        assertCollectedAfter(neighbour -> {
            Ticket next = pool.admit(neighbour);
            kept.withdraw();
            next.withdraw();
        });

        assertThat(kept.withdraw()).isFalse();
    }

    @Test
    void millionsOfCancellationsBehindAStuckTaskLeaveNoEmptySlotsBehind() {
        stall();
        long before = Heap.liveBytes();

        for (int i = 0; i < 2_000_000; i++) {
            pool.submit(() -> {}).cancel(false);
        }

        assertThat(Heap.liveBytes() - before).isLessThan(3_000_000);
    }

    @Test
    void aRetiredThreadIsFreed() {
        var shrinking = pool(builder(0, 1, 0).keepAlive(Duration.ZERO));
        Reference<?>[] thread = new Reference<?>[1];

        shrinking.execute(() -> thread[0] = new WeakReference<>(Thread.currentThread()));

        awaitSubmitted(shrinking, 0);
        assertCollected(thread[0]);
    }
}
