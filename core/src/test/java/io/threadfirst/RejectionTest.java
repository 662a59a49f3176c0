package io.threadfirst;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor.AbortPolicy;
import java.util.concurrent.ThreadPoolExecutor.CallerRunsPolicy;
import java.util.concurrent.ThreadPoolExecutor.DiscardOldestPolicy;
import java.util.concurrent.ThreadPoolExecutor.DiscardPolicy;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RejectionTest extends PoolTestBase {
    private static final RejectedExecutionHandler WAIT = RejectionPolicies.waitForRoom(Duration.ofDays(1));

    private final ThreadFirstExecutor pool = pool(0, 1, 2);
    private final Task running = occupy(pool, 1).get(0);
    private final List<Task> queued = executeBlocking(pool, 2);
    private final Task extra = quick();

    @Test
    void theExceptionNamesThePoolTheReasonAndTheFigures() {
        assertThatThrownBy(() -> pool.execute(extra))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessage("test: task rejected because every thread is busy and the queue is full"
                        + " (threads 1 of 1, busy 1, queued 2 of 2, completed 0)");

        pool.setRejectedExecutionHandler(new AbortPolicy());
        pool.shutdown();

        assertThatThrownBy(() -> pool.execute(extra))
                .hasMessageStartingWith("test: task rejected because the pool is shut down (");
        assertThat(pool.stats().rejected()).isEqualTo(2);
    }

    @Test
    void aCustomPolicyGetsTheTaskAndThePool() {
        List<Object> seen = new ArrayList<>();
        pool.setRejectedExecutionHandler((task, executor) -> seen.addAll(List.of(task, executor)));

        pool.execute(extra);

        assertThat(seen).containsExactly(extra, pool);
        assertThatNullPointerException().isThrownBy(() -> pool.setRejectedExecutionHandler(null));
    }

    @Test
    void callerRunsUsesTheSubmittersThread() {
        pool.setRejectedExecutionHandler(new CallerRunsPolicy());

        pool.execute(extra);

        assertThat(extra.awaitStart()).isSameAs(Thread.currentThread());
        assertThat(pool.getSubmittedCount()).isEqualTo(3);
    }

    @Test
    void aCallerRunsTaskThatItselfThrowsARejectionRanOnce() {
        pool.setRejectedExecutionHandler(new CallerRunsPolicy());
        var runs = new AtomicInteger();

        assertThatThrownBy(() -> pool.execute(() -> {
                    runs.incrementAndGet();
                    queued.forEach(pool::remove);
                    throw new RejectedExecutionException("from another pool");
                }))
                .hasMessage("from another pool");

        running.release();
        awaitSubmitted(pool, 0);
        assertThat(runs).hasValue(1);
    }

    @Test
    void discardDropsTheNewTask() {
        pool.setRejectedExecutionHandler(new DiscardPolicy());

        pool.execute(extra);

        assertThat(pool.getQueue()).containsExactlyElementsOf(queued);
    }

    @Test
    void discardOldestDropsTheHeadOfTheQueue() {
        pool.setRejectedExecutionHandler(new DiscardOldestPolicy());

        pool.execute(extra);

        assertThat(pool.getQueue()).containsExactly(queued.get(1), extra);
        assertThat(pool.stats().rejected()).isEqualTo(1);
    }

    @Test
    void discardOldestDropsTheNewTaskWhenThereIsNoQueueOrThePoolIsShutDown() {
        var handOff = pool(builder(0, 1, 0).rejectionPolicy(new DiscardOldestPolicy()));
        occupy(handOff, 1);
        pool.setRejectedExecutionHandler(new DiscardOldestPolicy());
        pool.shutdown();

        handOff.execute(extra);
        pool.execute(extra);

        assertThat(handOff.getSubmittedCount()).isEqualTo(1);
        assertThat(pool.getQueue()).containsExactlyElementsOf(queued);
    }

    @Test
    void discardOldestCopesWithABacklogFarPastTheCapacity() {
        pool.setRejectedExecutionHandler(new DiscardOldestPolicy());
        pool.reconfigure(limits -> limits.queueCapacity(200_000));
        for (int i = 0; i < 100_000; i++) {
            pool.execute(() -> {});
        }
        pool.reconfigure(limits -> limits.queueCapacity(2));

        pool.execute(extra);

        assertThat(pool.getQueue()).hasSize(2).endsWith(extra);
        assertThat(pool.stats().rejected()).isEqualTo(1);
    }

    @Test
    void discardOldestNeverDropsAForcedTask() {
        pool.setRejectedExecutionHandler(new DiscardOldestPolicy());
        Runnable forced = () -> {};
        Runnable alsoForced = () -> {};
        pool.getQueue().clear();
        pool.force(forced);
        pool.execute(() -> {});

        pool.execute(extra);
        assertThat(pool.getQueue()).containsExactly(forced, extra);

        pool.force(alsoForced);
        pool.execute(() -> {});
        assertThat(pool.getQueue()).containsExactly(forced, alsoForced);
    }

    @Test
    void discardOldestDropsTheNewTaskWhenRunningTasksExceedALoweredMaximum() throws Exception {
        var shrunk = pool(builder(0, 4, 1).rejectionPolicy(new DiscardOldestPolicy()));
        occupy(shrunk, 4);
        shrunk.setMaximumPoolSize(1);

        new Threads.Call<>(Executors.callable(() -> shrunk.execute(extra))).result();

        assertThat(shrunk.getSubmittedCount()).isEqualTo(4);
    }

    @Test
    void waitForRoomBlocksUntilATaskFinishes() throws Exception {
        pool.setRejectedExecutionHandler(WAIT);
        var call = Threads.blockedIn(Executors.callable(() -> pool.execute(extra)));

        running.release();
        call.result();

        queued.get(0).awaitStart();
        assertThat(pool.getQueue()).containsExactly(queued.get(1), extra);
    }

    @Test
    void waitForRoomGivesUpAtItsTimeout() {
        pool.setRejectedExecutionHandler(RejectionPolicies.waitForRoom(Duration.ofMillis(20)));

        assertThatThrownBy(() -> pool.execute(extra))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("the queue is full");
    }

    @Test
    void waitForRoomEndsAtShutdown() {
        pool.setRejectedExecutionHandler(WAIT);
        var call = Threads.blockedIn(() -> pool.submit(extra));

        pool.shutdown();

        assertThatThrownBy(call::result).cause().hasMessageContaining("the pool is shut down");
    }

    @Test
    void waitForRoomEndsAtAnInterruptAndKeepsIt() {
        pool.setRejectedExecutionHandler(WAIT);
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> pool.execute(extra))
                .isInstanceOf(RejectedExecutionException.class)
                .hasCauseInstanceOf(InterruptedException.class);

        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void manySubmittersWaitingForRoomAllGetThrough() throws Exception {
        var narrow = pool(builder(0, 2, 0).rejectionPolicy(WAIT));

        Threads.together(6, submitter -> {
            for (int i = 0; i < 2_000; i++) {
                narrow.execute(() -> {});
            }
        });

        awaitSubmitted(narrow, 0);
        assertThat(narrow.getCompletedTaskCount()).isEqualTo(12_000);
    }

    @Test
    void overflowGoesToTheSecondExecutorUntilShutdown() throws Exception {
        var second = pool(0, 1, 5);
        pool.setRejectedExecutionHandler(RejectionPolicies.overflowTo(second));

        assertThat(pool.submit(second::isWorkerThread).get(PATIENCE_SECONDS, SECONDS))
                .isTrue();

        pool.shutdown();
        assertThatThrownBy(() -> pool.execute(extra)).hasMessageContaining("the pool is shut down");
    }

    @Test
    void policiesCheckTheirArguments() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RejectionPolicies.waitForRoom(Duration.ofSeconds(-1)))
                .withMessage("RejectionPolicies: timeout (PT-1S) must not be negative");
        assertThatNullPointerException().isThrownBy(() -> RejectionPolicies.overflowTo(null));
    }
}
