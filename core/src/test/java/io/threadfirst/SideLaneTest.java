package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SideLaneTest extends PoolTestBase {
    private final ThreadFirstExecutor pool = pool(builder(0, 50, 20).clock(clock));
    private final ThreadFirstExecutor lane = pool(0, 2, 1_000);
    private final RequestGate gate =
            new RequestGate(pool, GateOptions.defaults().withExemptPaths("/health"));

    @BeforeEach
    void addLane() {
        gate.setSideLane(lane);
    }

    private ShedReason fate(String path) {
        Task request = quick();
        gate.admit(path, request);
        return request.shedReason();
    }

    @Test
    void itsWorkShowsOnceHoweverManyGatesNameIt() {
        RequestGate other = new RequestGate(pool, GateOptions.defaults());
        other.setSideLane(lane);
        executeBlocking(lane, 5);

        assertThat(List.of(pool.stats().sideBusy(), pool.stats().sideBacklog())).containsExactly(2, 3);
        gate.setSideLane(null);
        assertThat(pool.stats().sideBusy()).isEqualTo(2);
        other.setSideLane(null);
        assertThat(pool.stats().sideBusy()).isZero();
    }

    @Test
    void requestsAreShedOnceItsWorkHasWaitedASecondAndUntilThatHasGone() {
        List<Task> work = occupy(lane, 2);
        lane.execute(quick());
        assertThat(fate("/")).isNull();
        clock.advanceMillis(999);
        assertThat(fate("/")).isNull();

        clock.advanceMillis(1);

        assertThat(fate("/")).isEqualTo(ShedReason.OVERLOAD);
        assertThat(fate("/health")).isNull();
        work.forEach(Task::release);
        awaitSubmitted(lane, 0);
        assertThat(fate("/")).isNull();
    }

    @Test
    void aBacklogThatKeepsMovingShedsNothing() {
        occupy(lane, 1);
        Task running = occupy(lane, 1).get(0);
        for (int i = 0; i < 10; i++) {
            Task next = executeBlocking(lane, 1).get(0);
            assertThat(fate("/")).isNull();
            clock.advanceMillis(900);
            running.release();
            next.awaitStart();
            running = next;
        }
    }

    @Test
    void aBacklogLongerThanThePoolsQueueShedsAtOnce() {
        executeBlocking(lane, 22);
        assertThat(fate("/")).isNull();

        executeBlocking(lane, 1);

        assertThat(fate("/")).isEqualTo(ShedReason.OVERLOAD);
    }
}
