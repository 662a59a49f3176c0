package io.threadfirst.suite;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.Call;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Stack;
import io.threadfirst.suite.rig.Rig;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@OnEveryServer
class ExemptPathsTest extends Rig {
    private void startFull(String... exemptPaths) throws Exception {
        options = options.withExemptPaths(exemptPaths);
        start(limits(2, 1));
        occupy(client, 2);
        enqueue(client, "/hold/waiting");
    }

    @Test
    void aHealthProbeOnANewConnectionIsAnsweredByAFullServer() throws Exception {
        startFull("/health");

        for (int probe = 0; probe < 3; probe++) {
            assertThat(connect(server).get("/health").text()).isEqualTo("/health");
        }

        assertThat(pool.stats().backlog()).isEqualTo(1);
        assertThat(pool.stats().shed()).isZero();
    }

    @Test
    void onlyTheNamedPathsPassTheGateBy() throws Exception {
        startFull("/health", "/admin/*");

        assertThat(List.of("/health", "/health?full=1", "/admin", "/admin/a/b", "/admin/a?deep"))
                .allMatch(target -> client.get(target).status() == 200);
        assertThat(List.of("/healthy", "/health/more", "/administer", "/hello?/health"))
                .allMatch(target -> client.get(target).status() == 503);
        // Paths are matched before they are decoded. Jetty refuses this one by itself.
        if (stack != Stack.JETTY) {
            assertThat(client.get("/admin/%2e%2e/hello").status()).isEqualTo(503);
        }
    }

    @Test
    void aProbeIsAnsweredOnAConnectionWhoseOtherRequestsFillThePool() throws Exception {
        options = options.withExemptPaths("/health");
        start(limits(16, 64));
        client.getAll("/latch", 80);
        awaitBacklog(64);

        assertThat(client.get("/health").status()).isEqualTo(200);
    }

    @Test
    void slowCallsToOneExemptPathDoNotStarveAnother() throws Exception {
        startFull("/health", "/latch");
        List<Call> slow = Stream.generate(() -> client.get("/latch")).limit(20).toList();
        eventually(() -> assertThat(site.started()).filteredOn("/latch"::equals).hasSize(16));

        assertThat(client.get("/health").status()).isEqualTo(200);

        site.unlatch(20);
        assertThat(Call.statuses(slow)).containsOnly(200);
    }

    @Test
    void aBlockedExemptHandlerHoldsUpNoOtherRequest() throws Exception {
        ioThreads = 1;
        startFull("/health", "/latch");
        Call blocked = client.get("/latch");
        eventually(() -> assertThat(site.started()).contains("/latch"));

        assertThat(client.get("/health").status()).isEqualTo(200);
        assertThat(client.get("/hello").status()).isEqualTo(503);

        site.unlatch(1);
        assertThat(blocked.status()).isEqualTo(200);
    }
}
