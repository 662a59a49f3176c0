package io.threadfirst;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The blocking half of the queue's contract, and what the queue does to its pool. */
class TaskQueueTest extends PoolTestBase {

    private TaskQueue queue(boolean bound, int capacity) {
        var queue = new TaskQueue(capacity);
        if (bound) {
            occupy(checked(new ThreadFirstExecutor(0, 1, 60, SECONDS, queue)), 1);
        }
        return queue;
    }

    @ParameterizedTest(name = "bound: {0}")
    @ValueSource(booleans = {false, true})
    void onlyForcePassesTheCapacity(boolean bound) throws InterruptedException {
        TaskQueue queue = queue(bound, 1);
        assertThat(queue.remainingCapacity()).isEqualTo(1);
        queue.add(quick());

        assertThat(queue.offer(quick())).isFalse();
        assertThat(queue.offer(quick(), 5, MILLISECONDS)).isFalse();
        assertThatIllegalStateException().isThrownBy(() -> queue.add(quick()));
        assertThat(queue.force(quick())).isTrue();

        assertThat(queue.size()).isEqualTo(2);
        assertThat(queue.remainingCapacity()).isZero();
    }

    @Test
    void aCallWithoutATimeoutShowsAsWaitingAsInTheJdk() {
        var pool = pool(0, 1, 0);
        Task task = blocking();
        var invokeAny = Threads.blockedIn(() -> pool.invokeAny(List.of(Executors.callable(task))));
        task.awaitStart();
        var take = Threads.blockedIn(pool.getQueue()::take);
        var put = Threads.blockedIn(() -> {
            pool.getQueue().put(quick());
            return null;
        });

        List.of(invokeAny, take, put).forEach(call -> assertThat(call.state()).isEqualTo(Thread.State.WAITING));
        take.interrupt();
        put.interrupt();
    }

    @ParameterizedTest(name = "bound: {0}")
    @ValueSource(booleans = {false, true})
    void putAndTakeWaitForEachOther(boolean bound) throws Exception {
        TaskQueue queue = queue(bound, 1);
        Task first = quick();
        Task second = quick();
        assertThat(queue.poll(5, MILLISECONDS)).isNull();

        var taker = Threads.blockedIn(queue::take);
        queue.put(first);
        assertThat(taker.result()).isSameAs(first);

        queue.put(first);
        var putter = Threads.blockedIn(() -> {
            queue.put(second);
            return queue.peek();
        });
        assertThat(queue.take()).isSameAs(first);
        assertThat(putter.result()).isSameAs(second);
    }

    @ParameterizedTest(name = "bound: {0}")
    @ValueSource(booleans = {false, true})
    void producersAndConsumersPassEveryTaskOnce(boolean bound) throws Exception {
        TaskQueue queue = queue(bound, 3);
        Set<Runnable> taken = ConcurrentHashMap.newKeySet();

        Threads.together(6, party -> {
            for (int i = 0; i < 3_000; i++) {
                if (party % 2 == 0) {
                    queue.put(new Task());
                } else {
                    taken.add(queue.take());
                }
            }
        });

        assertThat(taken.size()).isEqualTo(9_000);
        assertThat(queue).isEmpty();
    }

    @Test
    void waitsAreInterruptible() {
        var taker = Threads.blockedIn(queue(true, 0)::take);
        TaskQueue full = queue(true, 0);
        var putter = Threads.blockedIn(() -> full.offer(quick(), Long.MAX_VALUE, SECONDS));

        taker.interrupt();
        putter.interrupt();

        assertThatThrownBy(taker::result).hasCauseInstanceOf(InterruptedException.class);
        assertThatThrownBy(putter::result).hasCauseInstanceOf(InterruptedException.class);
    }

    @Test
    void drainToMovesTheOldestAndFreesTheirSlots() {
        var pool = pool(0, 1, 5);
        occupy(pool, 1);
        List<Task> queued = executeBlocking(pool, 5);
        List<Runnable> drained = new ArrayList<>();

        assertThat(pool.getQueue().drainTo(drained, 0)).isZero();
        assertThat(pool.getQueue().drainTo(drained, 2)).isEqualTo(2);
        assertThat(pool.getSubmittedCount()).isEqualTo(4);
        assertThat(pool.getQueue().drainTo(drained)).isEqualTo(3);

        assertThat(drained).containsExactlyElementsOf(queued);
        assertThatNullPointerException().isThrownBy(() -> pool.getQueue().drainTo(null));
        assertThatIllegalArgumentException().isThrownBy(() -> pool.getQueue().drainTo(pool.getQueue()));
    }

    @Test
    void aTaskAddedThroughTheQueueGetsAThread() {
        var pool = pool(0, 2, 5);
        Task task = blocking();

        pool.getQueue().add(task);

        task.awaitStart();
        assertThat(pool.getSubmittedCount()).isEqualTo(1);
    }

    @Test
    void nothingGetsInAfterShutdown() throws InterruptedException {
        var pool = pool(0, 2, 5);
        pool.shutdown();

        assertThat(pool.getQueue().offer(quick())).isFalse();
        assertThat(pool.getQueue().offer(quick(), 1_000, SECONDS)).isFalse();
        assertThatThrownBy(() -> pool.getQueue().put(quick())).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void anIteratorCannotRemoveATaskThatHasStarted() {
        var pool = pool(0, 1, 5);
        Task running = occupy(pool, 1).get(0);
        Task next = executeBlocking(pool, 2).get(0);
        Iterator<Runnable> iterator = pool.getQueue().iterator();
        assertThat(iterator.next()).isSameAs(next);
        running.release();
        next.awaitStart();

        iterator.remove();

        assertThat(pool.getSubmittedCount()).isEqualTo(2);
    }

    @Test
    void aRequestTakenFromTheQueueIsShedAndItsStandInDoesNothing() {
        var pool = pool(0, 1, 5);
        occupy(pool, 1);
        List<Task> requests = List.of(quick(), quick());
        requests.forEach(pool::admit);

        pool.getQueue().poll().run();
        assertThat(pool.remove(pool.getQueue().peek())).isTrue();

        assertThat(requests).noneMatch(Task::hasStarted).allMatch(task -> task.shedReason() == ShedReason.DROPPED);
    }

    @Test
    void aPoolTakesOverWhatItsQueueAlreadyHeld() {
        var queue = new TaskQueue(2);
        List<Task> early = List.of(blocking(), blocking());
        queue.addAll(early);

        checked(new ThreadFirstExecutor(0, 1, 60, SECONDS, queue));

        early.get(0).awaitStart();
        assertThat(queue).containsExactly(early.get(1));
    }

    @Test
    void aQueueServesOnePoolOnly() {
        var first = pool(0, 1, 5);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> new ThreadFirstExecutor(0, 1, 60, SECONDS, first.getQueue()))
                .withMessageEndingWith("its queue already belongs to the pool test");
    }
}
