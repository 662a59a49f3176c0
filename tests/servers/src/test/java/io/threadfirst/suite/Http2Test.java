package io.threadfirst.suite;

import static io.threadfirst.kit.Call.statuses;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.Call;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Protocol;
import io.threadfirst.suite.rig.Rig;
import io.threadfirst.suite.rig.Site;
import java.util.List;
import org.eclipse.jetty.client.AsyncRequestContent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnEveryServer(
        value = {Protocol.HTTP2, Protocol.HTTP2_TLS},
        streaming = true)
class Http2Test extends Rig {
    @Test
    void aSlowStreamHoldsUpNoOtherOnItsConnection() throws Exception {
        start(limits(4, 100));
        Call slow = occupy(client, 1).get(0);

        List<Call> fast = client.getAll("/hello", 50);

        fast.forEach(call -> assertThat(call.text()).isEqualTo(call.target()));
        assertThat(slow.isDone()).isFalse();
        assertThat(client.connectionsOpened()).isEqualTo(1);
        backend.releaseAll();
        assertThat(slow.text()).isEqualTo(slow.target());
    }

    @Test
    void resettingStreamsLeavesTheirSiblingsAlone() throws Exception {
        expectFailingHandlers();
        start(limits(2, 2));
        List<Call> running = occupy(client, 2);
        Call resetWhileWaiting = enqueue(client, "/hello/reset");
        Call waiting = enqueue(client, "/hello/waiting");

        running.get(0).leave();
        resetWhileWaiting.leave();
        backend.releaseAll();

        assertThat(statuses(List.of(running.get(1), waiting))).containsOnly(200);
        assertThat(client.connectionsOpened()).isEqualTo(1);
        assertFullCapacity();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void resettingAWaitingStreamFreesItsPlaceAndItNeverReachesTheHandler(boolean uploading) throws Exception {
        countBuffers = true;
        start(limits(1, 2));
        if (uploading) {
            assumeUploadsAreAdmittedByTheirHead();
        }
        Call running = occupy(client, 1).get(0);
        Call reset = uploading ? client.post("/upload", new AsyncRequestContent()) : client.get("/hello/reset");
        awaitBacklog(1);
        Call kept = enqueue(client, "/hello/kept");

        reset.leave();
        awaitSubmitted(2);
        awaitBacklog(1);
        backend.releaseAll();

        assertThat(kept.text()).isEqualTo("/hello/kept");
        assertThat(client.get("/hello/later").status()).isEqualTo(200);
        stopServer();
        assertThat(site.started()).containsExactly(running.target(), "/hello/kept", "/hello/later");
        assertThat(pool.stats().shed()).isZero();
    }

    @Test
    void aWaitingUploadDoesNotStarveARunningOneOfItsWindow() throws Exception {
        options = options.withExemptPaths("/upload/exempt");
        start(limits(1, 1));
        occupy(client, 1);
        byte[] body = Site.randomBytes(900_000);
        Call waiting = client.post("/upload/waiting", body);
        awaitBacklog(1);

        assertThat(client.post("/upload/exempt", body).text()).isEqualTo(Site.checksum(body));

        backend.releaseAll();
        assertThat(waiting.text()).isEqualTo(Site.checksum(body));
    }
}
