package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LiveLimitsTest extends PoolTestBase {

    @Test
    void raisingTheMaximumStartsTheOldestQueuedTasksAtOnce() {
        var pool = pool(0, 2, 10);
        occupy(pool, 2);
        List<Task> queued = executeBlocking(pool, 8);

        pool.setMaximumPoolSize(8);

        assertThat(pool.getPoolSize()).isEqualTo(8);
        queued.subList(0, 6).forEach(Task::awaitStart);
        assertThat(pool.getQueue()).containsExactlyElementsOf(queued.subList(6, 8));
    }

    @Test
    void raisingTheMaximumAddsNoThreadThatNoTaskNeeds() {
        var pool = pool(0, 2, 10);
        executeBlocking(pool, 3);

        pool.reconfigure(limits -> limits.minThreads(50).maxThreads(100));

        assertThat(pool.getPoolSize()).isEqualTo(3);
    }

    @Test
    void loweringTheMaximumHoldsOnceTheCurrentTasksEnd() {
        var pool = pool(0, 10, 20);
        List<Task> running = occupy(pool, 10);
        List<Task> queued = executeBlocking(pool, 10);

        pool.setMaximumPoolSize(3);
        running.forEach(Task::release);

        awaitSubmitted(pool, 10);
        eventually(() -> assertThat(threadsOf(pool)).hasSize(3));
        queued.subList(0, 3).forEach(Task::awaitStart);
        assertThat(queued.subList(3, 10)).noneMatch(Task::hasStarted);
        assertThat(running).noneMatch(Task::wasInterrupted);
    }

    @Test
    void loweringTheMaximumEndsIdleThreadsAtOnce() {
        var pool = pool(10, 10, 0);
        warm(pool, 10);

        pool.reconfigure(limits -> limits.maxThreads(3).minThreads(2));

        eventually(() -> assertThat(threadsOf(pool)).hasSize(3));
    }

    @Test
    void loweringTheMinimumReleasesThreadsThatHaveIdledLongEnough() {
        var pool = pool(builder(6, 6, 0).clock(clock));
        warm(pool, 6);
        clock.advance(Duration.ofMinutes(2));

        pool.setCorePoolSize(2);

        awaitThreads(pool, 2);
    }

    @Test
    void raisingTheMinimumKeepsThreadsThatWouldHaveExpired() {
        var pool = pool(builder(0, 6, 0).keepAlive(Duration.ofMillis(5)).clock(clock));
        warm(pool, 6);

        pool.setCorePoolSize(4);
        clock.advanceMillis(5);

        eventually(() ->
                assertThat(threadsOf(pool)).hasSize(4).allMatch(thread -> thread.getState() == Thread.State.WAITING));
    }

    @Test
    void aShorterKeepAliveReachesThreadsThatAreAlreadyIdle() {
        var pool = pool(builder(1, 6, 0).keepAlive(Duration.ofDays(1)));
        warm(pool, 6);

        pool.setKeepAliveTime(1, MILLISECONDS);

        awaitThreads(pool, 1);
    }

    @Test
    void aLongerKeepAliveReachesThreadsThatAreAlreadyIdle() throws InterruptedException {
        var pool = pool(builder(0, 1, 0).keepAlive(Duration.ofMillis(1)).clock(clock));
        warm(pool, 1);

        pool.setKeepAliveTime(60, SECONDS);
        clock.advanceMillis(1_000);
        threadsOf(pool).get(0).join(50);

        assertThat(pool.getPoolSize()).isEqualTo(1);
    }

    @Test
    void aLowerCapacityKeepsWhatIsQueuedAndRefusesMore() {
        var pool = pool(0, 1, 5);
        executeBlocking(pool, 5);

        pool.reconfigure(limits -> limits.queueCapacity(2));

        assertThat(pool.getQueue().size()).isEqualTo(4);
        assertThat(pool.getQueue().remainingCapacity()).isZero();
        assertThat(pool.getQueue().offer(quick())).isFalse();
    }

    @Test
    void aHigherCapacityLetsEveryWaitingSubmitterIn() throws Exception {
        var pool = pool(0, 1, 0);
        occupy(pool, 1);
        var first = Threads.blockedIn(() -> pool.getQueue().offer(quick(), 1_000, SECONDS));
        var second = Threads.blockedIn(() -> pool.getQueue().offer(quick(), 1_000, SECONDS));

        pool.reconfigure(limits -> limits.queueCapacity(2));

        assertThat(first.result()).isTrue();
        assertThat(second.result()).isTrue();
    }

    @Test
    void aNewDeadlineAppliesToRequestsThatAreAlreadyWaiting() {
        var pool = pool(builder(0, 1, 5).maxQueueWait(Duration.ofSeconds(1)).clock(clock));
        occupy(pool, 1);
        Task request = quick();
        pool.admit(request);

        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofSeconds(60)));
        clock.advanceMillis(5_000);
        assertThat(request.shedReason()).isNull();

        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofSeconds(2)));
        clock.advanceMillis(0);
        assertThat(request.shedReason()).isEqualTo(ShedReason.EXPIRED);
    }

    @Test
    void aBadChangeChangesNothing() {
        var pool = pool(2, 4, 6);

        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        pool.reconfigure(limits -> limits.queueCapacity(99).minThreads(5)))
                .withMessage("test: minThreads (5) exceeds maxThreads (4)");
        assertThatIllegalArgumentException().isThrownBy(() -> pool.setCorePoolSize(-1));
        assertThatIllegalArgumentException().isThrownBy(() -> pool.setCorePoolSize(5));
        assertThatIllegalArgumentException().isThrownBy(() -> pool.setMaximumPoolSize(0));
        assertThatIllegalArgumentException().isThrownBy(() -> pool.setMaximumPoolSize(1));
        assertThatIllegalArgumentException().isThrownBy(() -> pool.setKeepAliveTime(-1, SECONDS));

        assertThat(List.of(pool.getCorePoolSize(), pool.getMaximumPoolSize(), pool.getQueueCapacity()))
                .containsExactly(2, 4, 6);
        assertThat(pool.getKeepAliveTime(SECONDS)).isEqualTo(60);
    }

    @Test
    void coreTimeoutAndAZeroKeepAliveExcludeEachOther() {
        var timingOut = pool(builder(1, 1, 0).allowCoreThreadTimeOut(true));
        var instant = pool(builder(1, 1, 0).keepAlive(Duration.ZERO));

        assertThatIllegalArgumentException().isThrownBy(() -> timingOut.setKeepAliveTime(0, SECONDS));
        assertThatIllegalArgumentException().isThrownBy(() -> instant.allowCoreThreadTimeOut(true));
    }
}
