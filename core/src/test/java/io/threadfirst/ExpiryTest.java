package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ExpiryTest extends PoolTestBase {
    private final ThreadFirstExecutor pool =
            pool(builder(0, 1, 5).maxQueueWait(Duration.ofSeconds(1)).clock(clock));
    private final Task stuck = occupy(pool, 1).get(0);
    private final Task first = quick();
    private final Task second = quick();

    @Test
    void eachRequestExpiresAtItsOwnDeadlineWhileEveryWorkerIsStuck() {
        pool.admit(first);
        clock.advanceMillis(300);
        pool.admit(second);

        clock.advanceMillis(699);
        assertThat(first.shedReason()).isNull();
        clock.advanceMillis(1);
        assertThat(first.shedReason()).isEqualTo(ShedReason.EXPIRED);
        clock.advanceMillis(299);
        assertThat(second.shedReason()).isNull();
        clock.advanceMillis(1);
        assertThat(second.shedReason()).isEqualTo(ShedReason.EXPIRED);
    }

    @Test
    void theDeadlineStillHoldsAfterTheOldestRequestHasLeft() {
        Ticket ticket = pool.admit(first);
        clock.advanceMillis(300);
        pool.admit(second);

        ticket.withdraw();
        clock.advanceMillis(1_000);

        assertThat(second.shedReason()).isEqualTo(ShedReason.EXPIRED);
    }

    @Test
    void aWorkerShedsALateRequestThatTheTimerHasNotReached() {
        pool.admit(first);
        clock.skip(Duration.ofSeconds(1));
        pool.admit(second);

        stuck.release();

        second.awaitStart();
        assertThat(first.shedReason()).isEqualTo(ShedReason.EXPIRED);
    }

    @Test
    void theSlotIsFreeByTheTimeTheClientHears() {
        var backlogWhenShed = new AtomicInteger(-1);
        pool.admit(Requests.of(
                () -> {}, reason -> backlogWhenShed.set(pool.getQueue().size())));

        clock.advanceMillis(1_000);

        assertThat(backlogWhenShed).hasValue(0);
    }

    @Test
    void anIdlePoolLeavesNothingOnItsTimer() {
        pool.admit(first);
        stuck.release();
        awaitSubmitted(pool, 0);

        clock.advance(Duration.ofMinutes(1));

        assertThat(clock.pendingTimers()).isZero();
    }

    @Test
    void aRequestWhoseSubmitterWasHeldUpExpiresOnTimeAheadOfAYoungerOne() throws Exception {
        // The decorator runs between the time stamp and the queue.
        Task holdUp = blocking();
        var holdUps = new ConcurrentLinkedQueue<Runnable>();
        var decorated = pool(builder(0, 1, 5)
                .maxQueueWait(Duration.ofSeconds(1))
                .taskDecorator(task -> {
                    Optional.ofNullable(holdUps.poll()).ifPresent(Runnable::run);
                    return task;
                })
                .clock(clock));
        occupy(decorated, 1);
        holdUps.add(holdUp);
        var submitter = new Threads.Call<>(() -> decorated.admit(first));
        holdUp.awaitStart();
        clock.advanceMillis(300);
        decorated.admit(second);
        holdUp.release();
        submitter.result();

        clock.advanceMillis(700);

        assertThat(first.shedReason()).isEqualTo(ShedReason.EXPIRED);
        assertThat(second.shedReason()).isNull();
    }

    @Test
    void theRealTimerExpiresRequests() {
        var real = pool(builder(0, 1, 5).maxQueueWait(Duration.ofMillis(20)));
        occupy(real, 1);

        real.admit(first);

        assertThat(first.awaitShed()).isEqualTo(ShedReason.EXPIRED);
    }
}
