package io.threadfirst.incidents;

import static io.threadfirst.incidents.World.AFTER;
import static io.threadfirst.incidents.World.CALM;
import static io.threadfirst.incidents.World.END;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.CapturedLog;
import io.threadfirst.PoolStats;
import io.threadfirst.RouteStats;
import io.threadfirst.ThreadFirstExecutor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The limit and the room kept for routes, as a user sees them. */
class LearningTest {
    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    private final World world = new World(1);
    private final ThreadFirstExecutor pool = world.pool.pool();

    private Supplier<PoolStats> statsAt(double time) {
        AtomicReference<PoolStats> stats = new AtomicReference<>();
        world.at(time, () -> stats.set(pool.stats()));
        return stats::get;
    }

    private static RouteStats route(PoolStats stats, String name) {
        return stats.routes().stream()
                .filter(route -> route.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    /** Ten connections do 200 a second, and are asked for 600. */
    private Clients overloadADatabase() {
        Clients clients = world.clients("/orders");
        clients.backend = new Backend.Connections(world.time, 10, null);
        clients.runTime = time -> 0.05;
        return clients.arrive(CALM, AFTER, 100).arrive(0, END, 500);
    }

    private Clients stall() {
        Clients clients = world.clients("/reports");
        clients.backend = Backend.stalling(world.time, END);
        clients.runTime = time -> 0.05;
        return clients.arrive(CALM, AFTER, 100);
    }

    private Clients healthy() {
        Clients clients = world.clients("/cart");
        clients.runTime = time -> 0.1;
        return clients.arrive(CALM, AFTER, 100);
    }

    @Test
    void aLimitShowsInTheStatisticsAndInOneLineAtEachEnd() {
        overloadADatabase();
        var before = statsAt(-0.1);
        var during = statsAt(15);
        var after = statsAt(AFTER);

        world.run();

        assertThat(before.get().limit()).isEqualTo(200);
        assertThat(during.get().limit()).isBetween(10, 20);
        assertThat(route(during.get(), "/orders").running()).isLessThanOrEqualTo(20);
        assertThat(route(during.get(), "/orders").shed())
                .isPositive()
                .isEqualTo(during.get().shed());
        assertThat(after.get().limit()).isEqualTo(200);
        assertThat(log.lines("limit"))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .containsPattern("limiting /orders to \\d+ at once: .* instead of 50 ms"),
                        line -> assertThat(line)
                                .containsPattern("the limit has ended after 2\\d s: the backlog is gone"));
    }

    @Test
    void aHealthyRouteIsNotHeldByAnothersLimit() {
        overloadADatabase();
        Clients healthy = healthy();

        world.run();

        assertThat(healthy.visits().list()).allMatch(visit -> visit.started == visit.arrived);
    }

    @Test
    void aRouteAloneGetsEveryThread() {
        stall();
        var during = statsAt(10);

        world.run();

        assertThat(route(during.get(), "/reports").running()).isEqualTo(200);
    }

    @Test
    void aStalledRouteLeavesWhatAnotherNeedsAndLittleMore() {
        stall();
        Clients healthy = healthy();
        var during = statsAt(10);

        world.run();

        assertThat(route(during.get(), "/reports").running()).isBetween(170, 185);
        assertThat(healthy.visits().list()).allMatch(visit -> visit.latency() < 0.15);
    }

    @Test
    void withoutLearningExactlyMaxThreadsRun() {
        pool.reconfigure(limits -> limits.adaptive(false));
        overloadADatabase();
        healthy();
        var during = statsAt(15);

        world.run();

        assertThat(during.get().routes().stream().mapToInt(RouteStats::running).sum())
                .isEqualTo(200);
        assertThat(log.lines("limit")).isEmpty();
    }

    @Test
    void turningLearningOffDropsALimitAtOnce() {
        overloadADatabase();
        world.at(10, () -> pool.reconfigure(limits -> limits.adaptive(false)));
        var after = statsAt(10.001);
        var later = statsAt(12);

        world.run();

        assertThat(after.get().limit()).isEqualTo(200);
        assertThat(route(later.get(), "/orders").running()).isEqualTo(200);
        assertThat(log.lines("the limit has ended")).singleElement().asString().endsWith("learning was turned off");
    }
}
