package io.threadfirst.suite;

import static io.threadfirst.kit.Call.statuses;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.ShedReason;
import io.threadfirst.kit.Call;
import io.threadfirst.kit.Client;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.suite.rig.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@OnEveryServer
class RecoveryTest extends Rig {
    @Test
    void afterAnOverloadWhoseClientsLeftServiceIsNormalWithinTheQueueDeadline() throws Exception {
        expectFailingHandlers();
        start(limits(2, 40).strictFifo(false));
        Client impatient = connect(server);
        occupy(impatient, 2);
        impatient.getAll("/hold/abandoned", 40);
        awaitBacklog(40);
        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofMillis(300)));

        impatient.close();
        clock.advanceMillis(300);

        // The workers are still stuck, so only the deadline or the disconnect can have cleared the queue.
        awaitBacklog(0);
        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofMinutes(5)));
        backend.releaseAll();
        assertThat(client.get("/hello").status()).isEqualTo(200);
        assertThat(site.started()).noneMatch(target -> target.contains("abandoned"));
    }

    @Test
    void afterSaturationByShortConnectionsAllAreClosedAndTheFullCapacityReturns() throws Exception {

        start(limits(2, 2).strictFifo(false));
        List<Call> admitted = new ArrayList<>(occupy(client, 2));
        admitted.addAll(client.getAll("/hello/waiting", 2));
        awaitBacklog(2);
        int lasting = client.connectionsOpened();

        for (int i = 0; i < 30; i++) {
            try (Client brief = new Client(protocol, server.port())) {
                assertThat(brief.get("/hello").status()).isEqualTo(503);
            }
        }

        awaitCount("open connections, with the pool still full", server::connectionsOpen, lasting);
        backend.releaseAll();
        assertThat(statuses(admitted)).containsOnly(200);
        assertFullCapacity();
    }

    @Test
    void aFixedSetOfClientsThatFitsSeesNo503OnceAStallHasPassed() throws Exception {
        start(limits(4, 100).strictFifo(false).maxQueueWait(Duration.ofSeconds(1)));
        List<Call> stalled = occupy(client, 4);
        AtomicBoolean passed = new AtomicBoolean();
        Callable<List<Integer>> loop = () -> {
            while (!passed.get()) {
                assertThat(client.get("/advance/1").status()).isIn(200, 503);
            }
            return IntStream.range(0, 15)
                    .mapToObj(i -> client.get("/advance/1").status())
                    .toList();
        };
        ExecutorService clients = Executors.newCachedThreadPool();
        try {
            List<Future<List<Integer>>> loops =
                    IntStream.range(0, 24).mapToObj(i -> clients.submit(loop)).toList();
            awaitBacklog(24);
            clock.advanceUntil(() -> pool.stats().shed(ShedReason.EXPIRED) >= 24);

            backend.releaseAll();
            assertThat(statuses(stalled)).containsOnly(200);
            passed.set(true);

            assertThat(loops).allSatisfy(each -> assertThat(resultOf(each)).containsOnly(200));
        } finally {
            passed.set(true);
            clients.shutdown();
        }
    }
}
