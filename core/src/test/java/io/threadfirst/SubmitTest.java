package io.threadfirst;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** {@code submit}, {@code invokeAll} and {@code invokeAny}. */
class SubmitTest extends PoolTestBase {
    private static final Callable<String> FAILING = () -> {
        throw new IOException("down");
    };

    private Callable<String> slow() {
        return Executors.callable(blocking(), "slow");
    }

    @Test
    void futuresCarryResultsAndFailures() throws Exception {
        var pool = pool(0, 2, 10);

        assertThat(pool.submit(() -> 42).get()).isEqualTo(42);
        assertThat(pool.submit(quick(), "given").get()).isEqualTo("given");
        assertThat(pool.submit(quick()).get()).isNull();
        assertThatThrownBy(pool.submit(FAILING)::get)
                .isInstanceOf(ExecutionException.class)
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void cancellingARunningTaskInterruptsItAndNoLaterOne() {
        var pool = pool(0, 1, 10);
        Task running = blocking();
        Future<?> future = pool.submit(running);
        running.awaitStart();
        Task next = quick();
        pool.execute(next);

        future.cancel(true);

        awaitSubmitted(pool, 0);
        assertThat(running.wasInterrupted()).isTrue();
        assertThat(next.wasInterrupted()).isFalse();
    }

    @Test
    void cancellingAQueuedTaskFreesItsSlotAtOnce() {
        var pool = pool(0, 1, 1);
        occupy(pool, 1);

        for (int i = 0; i < 1_000; i++) {
            assertThat(pool.submit(quick()).cancel(false)).isTrue();
            assertThat(pool.getSubmittedCount()).isEqualTo(1);
        }
    }

    @Test
    void aFutureMovedToAnotherPoolSettlesTheCountsOfBoth() {
        var first = pool(0, 1, 1);
        var second = pool(0, 1, 1);
        occupy(first, 1);
        occupy(second, 1);
        Future<?> future = first.submit(quick());

        second.execute(first.getQueue().poll());
        future.cancel(false);
        second.purge();

        assertThat(first.getSubmittedCount()).isEqualTo(1);
        assertThat(second.getSubmittedCount()).isEqualTo(1);
    }

    @Test
    void invokeAllReturnsEveryOutcomeInOrder() throws Exception {
        List<Future<String>> futures = pool(0, 2, 10).invokeAll(List.of(() -> "a", FAILING, () -> "c"));

        assertThat(futures).hasSize(3).allMatch(Future::isDone);
        assertThat(futures.get(0).get()).isEqualTo("a");
        assertThatThrownBy(futures.get(1)::get).hasCauseInstanceOf(IOException.class);
        assertThat(futures.get(2).get()).isEqualTo("c");
    }

    @Test
    void aTimedInvokeAllCancelsWhatIsLateAndFreesItsSlots() throws Exception {
        var pool = pool(0, 1, 10);
        occupy(pool, 1);

        List<Future<String>> futures = pool.invokeAll(List.of(slow(), slow()), 20, MILLISECONDS);

        assertThat(futures).hasSize(2).allMatch(Future::isCancelled);
        assertThat(pool.getQueue()).isEmpty();
    }

    @Test
    void aRejectedInvokeTakesBackWhatItHadQueued() {
        var pool = pool(0, 1, 2);
        occupy(pool, 1);
        List<Callable<String>> tooMany = Collections.nCopies(3, () -> "x");

        assertThatThrownBy(() -> pool.invokeAll(tooMany)).isInstanceOf(RejectedExecutionException.class);
        assertThat(pool.getQueue()).isEmpty();
        assertThatThrownBy(() -> pool.invokeAny(tooMany)).isInstanceOf(RejectedExecutionException.class);
        assertThat(pool.getQueue()).isEmpty();
    }

    @Test
    void invokeAnyReturnsTheFirstSuccessAndCancelsTheRest() throws Exception {
        var pool = pool(0, 2, 10);

        assertThat(pool.invokeAny(List.of(FAILING, slow(), () -> "won", slow(), slow())))
                .isEqualTo("won");

        awaitSubmitted(pool, 0);
    }

    @Test
    void invokeAnyFailsWhenEveryTaskDoes() {
        assertThatThrownBy(() -> pool(0, 2, 10).invokeAny(Collections.nCopies(5, FAILING)))
                .isInstanceOf(ExecutionException.class)
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void invokeAnyTimesOutAndFreesItsSlots() {
        var pool = pool(0, 1, 10);
        occupy(pool, 1);

        assertThatThrownBy(() -> pool.invokeAny(List.of(slow(), slow()), 20, MILLISECONDS))
                .isInstanceOf(TimeoutException.class);

        assertThat(pool.getQueue()).isEmpty();
    }

    @Test
    void anInterruptEndsInvokeAnyAndItsTasks() {
        var pool = pool(0, 1, 10);
        var call = Threads.blockedIn(() -> pool.invokeAny(List.of(slow(), slow())));

        call.interrupt();

        assertThatThrownBy(call::result).hasCauseInstanceOf(InterruptedException.class);
        awaitSubmitted(pool, 0);
    }

    @Test
    void badArgumentsFailAsInTheJdk() {
        var pool = pool(0, 1, 10);

        assertThatNullPointerException().isThrownBy(() -> pool.submit((Callable<?>) null));
        assertThatNullPointerException().isThrownBy(() -> pool.submit((Runnable) null));
        assertThatNullPointerException().isThrownBy(() -> pool.invokeAll(null));
        assertThatNullPointerException().isThrownBy(() -> pool.invokeAll(Arrays.asList(slow(), null)));
        assertThatNullPointerException().isThrownBy(() -> pool.invokeAny(null));
        assertThatNullPointerException().isThrownBy(() -> pool.invokeAny(Arrays.asList(slow(), null)));
        assertThatNullPointerException().isThrownBy(() -> pool.invokeAny(List.of(slow()), 1, null));
        assertThatIllegalArgumentException().isThrownBy(() -> pool.invokeAny(List.of()));

        awaitSubmitted(pool, 0);
    }

    @Test
    void aCompletionServiceWorksOnThePool() throws Exception {
        var service = new ExecutorCompletionService<String>(pool(0, 2, 10));

        Future<String> slow = service.submit(slow());
        Future<String> fast = service.submit(() -> "fast");

        assertThat(service.take()).isSameAs(fast);
        assertThat(slow).isNotDone();
    }
}
