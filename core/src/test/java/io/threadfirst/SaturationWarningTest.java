package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.threadfirst.internal.observe.Counts;
import io.threadfirst.internal.observe.Monitor;
import io.threadfirst.internal.observe.Traffic;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** What the saturation warning says of routes and frames, and when it holds back. */
class SaturationWarningTest extends PoolTestBase {
    private final ThreadFirstExecutor pool = pool(builder(10, 10, 10).clock(clock));

    /** Has a monitor of its own watch the pool's real threads, with figures that stand still. */
    private List<String> warningsFor(Counts counts, Traffic traffic) {
        new Monitor("watched", null, clock, pool.engine.settings(), () -> counts, () -> traffic, () -> threadsOf(pool))
                .queued();
        clock.advanceMillis(5_000);
        return log.lines("watched: saturated");
    }

    @Test
    void namesTheRoutesThatHoldAllButTheKeptThreads() {
        warm(pool, 10);
        // One by one, since a burst can wake a worker too many, which would show among the stacks.
        for (int i = 0; i < 7; i++) {
            occupy(pool, 1);
        }
        List<RouteStats> routes = List.of(
                new RouteStats("/cart", 1, 0, 0),
                new RouteStats("/idle", 0, 0, 0),
                new RouteStats("/reports/*", 6, 4, 0));

        assertThat(warningsFor(new Counts(10, 11, 4, 0), new Traffic(10, 2, routes)))
                .isEmpty();
        assertThat(warningsFor(new Counts(10, 11, 4, 0), new Traffic(10, 3, routes)))
                .singleElement()
                .asString()
                .startsWith("watched: saturated (threads 10 of 10, busy 7, queued 4 of 10, completed 0) by /reports/*"
                        + " (running 6, waiting 4), /cart (running 1, waiting 0); 3 kept for other routes\n")
                .contains(" of 7 in ");
    }

    @Test
    void namesALearnedRoute() {
        RequestGate gate = new RequestGate(pool, GateOptions.defaults());
        for (int id = 0; id < 10; id++) {
            Task request = blocking();
            gate.admit("/reports/" + id, request);
            request.awaitStart();
        }
        pool.execute(quick());

        clock.advanceMillis(2_000);

        assertThat(log.lines("saturated"))
                .singleElement()
                .asString()
                .contains(" by /reports/* (running 6, waiting 0), other (running 4, waiting 0)");
    }

    @Test
    void burstsThatOneWorkerRunsWhileTheOthersStayParkedAreNotSaturation() {
        warm(pool, 10);
        occupy(pool, 1);

        assertThat(warningsFor(new Counts(10, 20, 0, 0), new Traffic(10, 0, List.of())))
                .isEmpty();
    }

    @Test
    void showsTheApplicationsFrameBeneathAConnectionPool() {
        var small = pool(builder(0, 2, 1).clock(clock));
        try (HikariDataSource database = databaseThatIsDown()) {
            Runnable query = () -> loadOrders(database);
            small.execute(query);
            small.execute(query);
            eventually(() -> assertThat(threadsOf(small)).hasSize(2).allMatch(PoolTestBase::isWaiting));
            eventually(() -> assertThat(database.getHikariPoolMXBean())
                    .matches(hikari -> hikari != null && hikari.getThreadsAwaitingConnection() == 2));
            small.execute(quick());

            clock.advanceMillis(2_000);
            small.shutdownNow();
        }

        assertThat(log.lines("saturated"))
                .singleElement()
                .asString()
                .containsSubsequence(
                        "2 of 2 in java.util.concurrent.",
                        "at com.zaxxer.hikari.util.ConcurrentBag.borrow",
                        " ...\n",
                        "at io.threadfirst.SaturationWarningTest.loadOrders")
                .doesNotContain("HikariDataSource");
    }

    private static HikariDataSource databaseThatIsDown() {
        HikariDataSource database = new HikariDataSource();
        database.setInitializationFailTimeout(-1);
        database.setDataSource((DataSource) Proxy.newProxyInstance(
                SaturationWarningTest.class.getClassLoader(),
                new Class<?>[] {DataSource.class},
                (proxy, method, args) -> {
                    if (method.getName().equals("toString")) {
                        return "down";
                    }
                    throw new SQLException("down");
                }));
        return database;
    }

    private static void loadOrders(DataSource database) {
        try {
            database.getConnection().close();
        } catch (SQLException interrupted) {
            // The test is over.
        }
    }
}
