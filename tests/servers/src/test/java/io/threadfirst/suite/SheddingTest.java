package io.threadfirst.suite;

import static io.threadfirst.kit.Call.statuses;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.PoolStats;
import io.threadfirst.ShedReason;
import io.threadfirst.ShedResponse;
import io.threadfirst.kit.Call;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.suite.rig.Rig;
import io.threadfirst.suite.rig.Site;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnEveryServer
class SheddingTest extends Rig {
    private static final String BUSY = "The server is busy. Please try again.\n";

    @Test
    void oneThreadAndOneSlotGive200And200And503() throws Exception {
        start(limits(1, 1));
        Call running = occupy(client, 1).get(0);
        Call waiting = enqueue(client, "/hold/waiting");

        Call shed = client.get("/hold/shed");

        assertThat(shed.status()).isEqualTo(503);
        assertThat(shed.header("Retry-After")).isEqualTo("1");
        assertThat(shed.text()).isEqualTo(BUSY);
        backend.releaseAll();
        assertThat(statuses(List.of(running, waiting))).containsExactly(200, 200);
        assertThat(List.of(running, waiting)).allMatch(call -> call.text().equals(call.target()));
        assertThat(site.started()).containsExactly(running.target(), waiting.target());
    }

    @Test
    void aStalledBackendGivesABoundedBacklogAndCounted503s() throws Exception {
        start(limits(4, 6));
        occupy(client, 4);
        List<Call> waiting = client.getAll("/hold/waiting", 6);
        awaitBacklog(6);

        for (int wave = 1; wave <= 5; wave++) {
            assertThat(statuses(client.getAll("/hold/shed", 20))).containsOnly(503);
            PoolStats stats = pool.stats();
            assertThat(stats.backlog()).isEqualTo(6);
            assertThat(stats.channelBacklog()).isZero();
            assertThat(stats.shed(ShedReason.QUEUE_FULL)).isEqualTo(wave * 20L);
        }

        backend.releaseAll();
        assertThat(statuses(waiting)).containsOnly(200);
        assertThat(site.started()).hasSize(10);
    }

    @Test
    void aRequestExpiresWhileEveryWorkerIsStuck() throws Exception {
        start(limits(2, 10));
        occupy(client, 2);
        Duration limit = Duration.ofMillis(100);
        pool.reconfigure(limits -> limits.maxQueueWait(limit));
        Call call = enqueue(client, "/hello");
        clock.advance(limit.minusNanos(1));
        assertThat(pool.stats().shed()).isZero();
        advanceUntilExpired(1);

        assertThat(call.status()).isEqualTo(503);

        assertThat(call.header("Retry-After")).isEqualTo("1");
        assertThat(call.text()).isEqualTo(BUSY);
        assertThat(pool.stats().shed(ShedReason.EXPIRED)).isEqualTo(1);
        assertThat(site.started()).doesNotContain("/hello");
    }

    @Test
    void theShedResponseCanBeReplaced() throws Exception {
        String json = "{\"error\":\"überlastet\"}";
        options = options.withShedResponse(ShedResponse.defaults()
                .withStatus(429)
                .withRetryAfter(Duration.ofSeconds(7))
                .withHeader("X-Shed", "yes")
                .withBody("application/json; charset=utf-8", json));
        start(limits(1, 0));
        occupy(client, 1);

        // The second time also shows that the first response did not use up the body.
        for (ShedReason reason : List.of(ShedReason.QUEUE_FULL, ShedReason.EXPIRED)) {
            Call call = client.get("/hello");
            clock.advanceUntil(call::isDone);
            assertThat(call.status()).isEqualTo(429);
            assertThat(call.header("Retry-After")).isEqualTo("7");
            assertThat(call.header("X-Shed")).isEqualTo("yes");
            assertThat(call.header("Content-Type")).isEqualToIgnoringCase("application/json; charset=utf-8");
            assertThat(call.text()).isEqualTo(json);
            assertThat(pool.stats().shed(reason)).isOne();
            pool.reconfigure(limits -> limits.queueCapacity(1).maxQueueWait(Duration.ofMillis(50)));
        }
    }

    @Test
    void aShedRequestLeavesItsConnectionUsable() throws Exception {
        options = options.withExemptPaths("/thread");
        start(limits(1, 0));
        occupy(connect(server), 1);

        assertThat(client.get("/hello").status()).isEqualTo(503);
        Call head = client.send("/hello", request -> request.method("HEAD"));
        assertThat(head.status()).isEqualTo(503);
        assertThat(head.text()).isEmpty();
        assertThat(client.get("/thread?full").text()).startsWith("api-exempt-");

        backend.releaseAll();
        awaitIdle();
        assertThat(client.get("/hello").text()).isEqualTo("/hello");
        assertThat(site.started()).containsOnlyOnce("/hello");
        assertThat(client.connectionsOpened()).isEqualTo(1);
    }

    @Test
    void aShedUploadGetsIts503() throws Exception {
        start(limits(1, 0));
        occupy(client, 1);

        assertThat(client.post("/upload", Site.randomBytes(10_000)).status()).isEqualTo(503);
    }

    @Test
    void aPoolThatHasBeenShutDownGives503() throws Exception {
        start(limits(2, 2));

        pool.shutdown();

        assertThat(client.get("/hello").status()).isEqualTo(503);
        assertThat(pool.stats().shed(ShedReason.SHUTDOWN)).isEqualTo(1);
    }
}
