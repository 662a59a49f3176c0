package io.threadfirst.suite;

import static io.threadfirst.kit.Call.statuses;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.threadfirst.ShedReason;
import io.threadfirst.kit.Call;
import io.threadfirst.kit.Client;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.Stack;
import io.threadfirst.servers.ServerUnderTest;
import io.threadfirst.suite.rig.Rig;
import io.threadfirst.suite.rig.Site;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

@OnEveryServer(streaming = true)
class LifecycleTest extends Rig {
    @Test
    void stoppingLetsRunningWorkFinishAndAnswersQueuedRequests() throws Exception {
        start(limits(2, 3));
        Client idle = connect(server);
        assertThat(idle.get("/hello/then-idle").status()).isEqualTo(200);
        List<Call> running = occupy(client, 2);
        List<Call> queued = client.getAll("/hello/queued", 3);
        awaitBacklog(3);
        int port = server.port();

        Future<Void> stopped = inBackground(server::stop);

        assertThat(statuses(queued)).containsOnly(503);
        if (stack != Stack.JETTY && !protocol.isHttp2()) {
            assertThat(queued).allMatch(call -> "close".equals(call.header("Connection")));
        }
        assertThat(pool.stats().shed(ShedReason.SHUTDOWN)).isEqualTo(3);
        assertThat(stopped).isNotDone();
        backend.releaseAll();
        running.forEach(call -> assertThat(call.text()).isEqualTo(call.target()));
        clock.advanceUntilDone(stopped);
        awaitCount("open connections", () -> client.connectionsOpen() + idle.connectionsOpen(), 0);
        assertThatThrownBy(() -> new RawHttp1(port).close()).isInstanceOf(ConnectException.class);
        assertThat(pool.isShutdown()).as("the borrowed pool was shut down").isFalse();
    }

    @Test
    void stoppingWaitsForAHandlerThatIsSilentForSeconds() throws Exception {
        start(limits(1, 1));
        Call slow = occupy(client, 1).get(0);
        Call queued = enqueue(client, "/hello");
        Future<Void> stopped = inBackground(server::stop);
        assertThat(queued.status()).isEqualTo(503);

        long silenceEnd = clock.nanoTime() + Duration.ofSeconds(10).toNanos();
        clock.advanceUntil(() -> clock.nanoTime() - silenceEnd >= 0);
        if (stack == Stack.JETTY) {
            // Jetty's own idle timeout, which is one second during a stop, runs in real time.
            Thread.sleep(1_300);
        }
        assertThat(stopped).isNotDone();
        backend.releaseAll();

        assertThat(slow.text()).isEqualTo(slow.target());
        clock.advanceUntilDone(stopped);
    }

    @Test
    void stoppingLetsALargeResponseReachItsClient() throws Exception {
        start(limits(1, 1));
        extendShutdownIdleTimeout();
        Call download = client.get("/download");
        eventually(() -> assertThat(site.started()).contains("/download"));

        Future<Void> stopped = inBackground(server::stop);
        clock.advanceSlowlyDuring(download::response);

        assertThat(Site.checksum(download.response().getContent())).isEqualTo(Site.downloadChecksum());
        client.close();
        clock.advanceUntilDone(stopped);
    }

    @Test
    void aStoppedServerStartsAgainWithItsFullCapacity() throws Exception {
        start(limits(2, 1));

        for (int restarts = 0; restarts < 2; restarts++) {
            try (Client brief = new Client(protocol, server.port())) {
                assertThat(brief.get("/hello").status()).isEqualTo(200);
            }
            stopServer();
            server.start();
        }

        assertFullCapacity();
    }

    @Test
    void twoServersShareOnePoolsLimitsAndStopApart() throws Exception {
        start(limits(2, 2));
        ServerUnderTest other = startServer(stack.another());
        Client otherClient = connect(other);
        Call running = occupy(client, 1).get(0);
        Call runningThere = occupy(otherClient, 1).get(0);
        Call queued = enqueue(client, "/hello/here");
        Call queuedThere = enqueue(otherClient, "/hello/there");
        assertThat(client.get("/hello").status()).isEqualTo(503);
        assertThat(otherClient.get("/hello").status()).isEqualTo(503);

        Future<Void> stopped = inBackground(server::stop);

        assertThat(queued.status()).isEqualTo(503);
        backend.releaseAll();
        assertThat(statuses(List.of(running, runningThere, queuedThere))).containsOnly(200);
        clock.advanceUntilDone(stopped);
        assertThat(otherClient.get("/hello").status()).isEqualTo(200);
    }
}
