package io.threadfirst.suite;

import static io.threadfirst.kit.Call.statuses;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.Priority;
import io.threadfirst.RouteStats;
import io.threadfirst.ShedReason;
import io.threadfirst.kit.Call;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.suite.rig.Rig;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Learned routes, and the rules and headers of {@code GateOptions}. */
@OnEveryServer(streaming = true)
class RoutesTest extends Rig {
    @Test
    void routesAreLearnedWithoutTheirIdsAndNames() throws Exception {
        start(limits(2, 10).strictFifo(false));

        for (String user : List.of("alice", "bob", "carol", "alice", "dave", "erin")) {
            assertThat(client.get("/users/" + user + "/orders?token=secret").status())
                    .isEqualTo(200);
        }
        for (int id = 0; id < 6; id++) {
            assertThat(client.get("/items/" + id).status()).isEqualTo(200);
        }

        assertThat(pool.stats().routes())
                .extracting(RouteStats::name)
                .containsExactlyInAnyOrder("other", "/users/*/orders", "/items/*");
    }

    @Test
    void withNothingConfiguredAStalledRouteLeavesThreadsForOneInSteadyUse() throws Exception {
        start(limits(12, 20).strictFifo(false));
        // Steady use takes three seconds with requests in them.
        for (int sent = 0; sent < 160; sent++) {
            assertThat(client.get("/advance/20").status()).isEqualTo(200);
        }
        awaitIdle();

        List<Call> stalled = client.getAll("/hold/1", 12);
        awaitSubmitted(12);

        assertThat(client.get("/advance/20").status()).isEqualTo(200);
        assertThat(backend.arrived()).isLessThan(12);
        backend.releaseAll();
        assertThat(statuses(stalled)).containsOnly(200);
    }

    @Test
    void aRouteRunsNoMoreThanItsLimitWhileOthersAreServed() throws Exception {
        options = options.withRoute("/hold/*", route -> route.maxConcurrent(2));
        start(limits(4, 10).strictFifo(false));
        List<Call> running = occupy(client, 2);
        List<Call> waiting = List.of(enqueue(client, "/hold/3"), enqueue(client, "/hold/4;a=b"));

        assertThat(client.get("/hello").status()).isEqualTo(200);
        assertThat(pool.stats().routes()).contains(new RouteStats("/hold/*", 2, 2, 0));

        backend.release(1);
        awaitCount("calls at the backend", backend::arrived, 3);
        assertThat(pool.stats().routes()).contains(new RouteStats("/hold/*", 2, 1, 0));
        backend.releaseAll();
        assertThat(statuses(running)).containsOnly(200);
        assertThat(statuses(waiting)).containsOnly(200);
    }

    @Test
    void aRoutesOwnWaitCanBeShorterThanThePools() throws Exception {
        options = options.withRoute("/hasty", route -> route.maxQueueWait(Duration.ofMillis(20)));
        start(limits(1, 10).strictFifo(false));
        occupy(client, 1);
        Call ordinary = enqueue(client, "/hello");

        Call hasty = enqueue(client, "/hasty");
        advanceUntilExpired(1);

        assertThat(hasty.status()).isEqualTo(503);

        assertThat(pool.stats().routes()).contains(new RouteStats("/hasty", 0, 0, 1));
        backend.releaseAll();
        assertThat(ordinary.status()).isEqualTo(200);
    }

    @Test
    void aRoutesOwnWaitCanBeLongerThanThePools() throws Exception {
        options = options.withRoute("/patient", route -> route.maxQueueWait(Duration.ofMinutes(5)));
        start(limits(1, 10).strictFifo(false));
        occupy(client, 1);
        Call patient = enqueue(client, "/patient");
        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofMillis(20)));

        Call ordinary = enqueue(client, "/hello");
        advanceUntilExpired(1);

        assertThat(ordinary.status()).isEqualTo(503);

        backend.releaseAll();
        assertThat(patient.status()).isEqualTo(200);
    }

    @Test
    void aHigherPriorityGoesFirstUnlessItsPathIsAmbiguous() throws Exception {
        options = options.withRoute("/low", route -> route.priority(Priority.LOW))
                .withRoute("/high/*", route -> route.priority(Priority.HIGH));
        start(limits(1, 10).strictFifo(false));
        occupy(client, 1);
        List<Call> calls = Stream.of("/low", "/high/a%20b", "/high/1")
                .map(target -> enqueue(client, target))
                .toList();

        backend.releaseAll();

        assertThat(statuses(calls)).containsOnly(200);
        assertThat(site.started()).hasSize(4).element(1).isEqualTo("/high/1");
        assertThat(site.started()).endsWith("/low");
    }

    @Test
    void theTenantWithFewerThreadsGoesFirst() throws Exception {
        options = options.withTenantHeader("X-Tenant");
        start(limits(2, 10).strictFifo(false));
        Call first = submit("/latch/1", "x-tenant", "big");
        Call second = submit("/latch/2", "x-tenant", "big");
        // Or the small tenant could take the thread that is still starting.
        awaitCount("running", site::running, 2);
        List<Call> calls =
                List.of(first, second, submit("/latch/3", "x-tenant", "big"), submit("/latch/4", "x-tenant", "small"));

        site.unlatch(1);

        awaitCount("started", () -> site.started().size(), 3);
        assertThat(site.started()).endsWith("/latch/4");
        site.unlatch(3);
        assertThat(statuses(calls)).containsOnly(200);
    }

    @Test
    void aDeadlineHeaderShortensTheWaitAndAMalformedOneIsIgnored() throws Exception {
        options = options.withDeadlineHeader("X-Timeout-Ms").withExemptPaths("/health");
        start(limits(1, 10).strictFifo(false));
        assertThat(send("/hello/too-late", "X-Timeout-Ms", "0").status()).isEqualTo(503);
        assertThat(send("/health", "X-Timeout-Ms", "0").status()).isEqualTo(200);
        occupy(client, 1);
        List<Call> malformed = Stream.of("soon", "-1", "1.5", "1ms", "", "9".repeat(40))
                .map(value -> submit("/hello", "X-Timeout-Ms", value))
                .toList();

        Call urgent = submit("/hello/in-a-hurry", "x-timeout-ms", "20");
        advanceUntilExpired(2);
        assertThat(urgent.status()).isEqualTo(503);

        backend.releaseAll();
        assertThat(statuses(malformed)).containsOnly(200);
        assertThat(pool.stats().shed(ShedReason.EXPIRED)).isEqualTo(2);
    }

    private Call send(String target, String header, String value) {
        return client.send(target, request -> request.headers(headers -> headers.put(header, value)));
    }

    /** Returns when the pool has accepted the request. */
    private Call submit(String target, String header, String value) {
        int before = pool.getSubmittedCount();
        Call call = send(target, header, value);
        awaitSubmitted(before + 1);
        return call;
    }
}
