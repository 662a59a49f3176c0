package io.threadfirst.incidents;

import static io.threadfirst.incidents.World.AFTER;
import static io.threadfirst.incidents.World.CALM;
import static io.threadfirst.incidents.World.END;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.CapturedLog;
import io.threadfirst.PoolStats;
import io.threadfirst.ShedReason;
import io.threadfirst.ThreadFirstExecutor;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who goes first, and who is shed. Eight threads and 80 ms of work give a capacity of 100 requests a second. */
class OrderTest {
    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    private final World world = new World(1, ThreadFirstExecutor.builder("api").maxThreads(8));
    private final ThreadFirstExecutor pool = world.pool.pool();
    private final Clients clients = world.clients("/a");

    OrderTest() {
        clients.runTime = time -> 0.08;
    }

    private Visits play() {
        world.run();
        return clients.visits();
    }

    private static void assertAllServedInOrder(Visits visits) {
        assertThat(visits.count(visit -> visit.shed)).as("shed").isZero();
        assertThat(visits.list().stream().map(visit -> visit.started))
                .isNotEmpty()
                .isSorted();
    }

    @Test
    void aBurstWhoseWaitFitsIsServedInOrder() {
        clients.arrive(CALM, END, 20).burst(0, 700);

        assertAllServedInOrder(play());
    }

    @Test
    void aBurstThatDoesNotFitLosesOnlyWhatCannotStartInTime() {
        clients.burst(0, 1_500);

        assertThat(play().count(visit -> visit.served)).isBetween(1_000, 1_010);
        assertThat(pool.stats().shed(ShedReason.EXPIRED)).isEqualTo(pool.stats().shed());
    }

    @Test
    void aBriefSurgeLosesNothing() {
        clients.arrive(CALM, END, 30).arrive(0, 1.5, 200);

        assertThat(play().list()).allMatch(visit -> visit.served);
    }

    @ParameterizedTest(name = "{0} a second")
    @ValueSource(ints = {150, 300, 1_000})
    void inALastingOverloadEveryoneHasAPromptAnswer(int rate) {
        clients.arrive(CALM, 0, 50).arrive(0, END, rate);

        Visits visits = play();

        assertThat(visits.between(0, END).count(visit -> visit.served)).isGreaterThan(1_950);
        assertThat(visits.between(5, END).list()).allMatch(visit -> visit.latency() < (visit.served ? 0.25 : 0.6));
        assertThat(pool.stats().shed(ShedReason.OVERLOAD))
                .isEqualTo(pool.stats().shed());
    }

    @ParameterizedTest(name = "to {0} a second")
    @ValueSource(ints = {20, 70})
    void orderReturnsWhenTheLoadDrops(int rate) {
        clients.arrive(0, END, 300).arrive(END, AFTER, rate);

        assertAllServedInOrder(play().between(END + 2, AFTER));
    }

    @ParameterizedTest(name = "{0} clients")
    @ValueSource(ints = {20, 200, 800})
    void aFixedSetOfClientsIsServedInOrder(int count) {
        clients.loop(0, END, count, 0);

        assertAllServedInOrder(play());
    }

    @ParameterizedTest(name = "of {0} s")
    @ValueSource(doubles = {0.7, 3, 12})
    void aFixedSetOfClientsRecoversFromAStall(double stall) {
        clients.backend = Backend.stalling(world.time, stall);
        clients.loop(CALM, AFTER, 48, 0);

        assertAllServedInOrder(play().between(stall + 1, AFTER));
    }

    @Test
    void aFixedSetOfClientsRecoversFromAnOverloadThatOthersCaused() {
        clients.loop(CALM, AFTER, 48, 0);
        Clients crowd = world.clients("/a");
        crowd.runTime = clients.runTime;
        crowd.arrive(0, 10, 300);

        Visits visits = play();

        assertThat(visits.count(visit -> visit.shed)).isPositive();
        assertAllServedInOrder(visits.between(14, AFTER));
    }

    @Test
    void strictFifoKeepsTheOrderAndOnlyExpires() {
        pool.reconfigure(limits -> limits.strictFifo(true).maxQueueWait(Duration.ofSeconds(2)));
        clients.arrive(0, END, 300);

        assertAllServedInOrder(play().served());
        PoolStats stats = pool.stats();
        assertThat(stats.shed(ShedReason.EXPIRED)).isPositive().isEqualTo(stats.shed());
    }
}
