package io.threadfirst.suite;

import static io.threadfirst.kit.Call.statuses;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.threadfirst.ShedReason;
import io.threadfirst.kit.Call;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.RawHttp2;
import io.threadfirst.kit.Uploads;
import io.threadfirst.kit.Uploads.Plan;
import io.threadfirst.suite.rig.Rig;
import io.threadfirst.suite.rig.Site;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@OnEveryServer(streaming = true)
class ShedUploadsTest extends Rig {
    @Test
    void aClientThatIsStillSendingSeesIts503() throws Exception {
        countBuffers = true;
        start(limits(1, 0));
        occupy(client, 1);
        Plan plan = protocol.isHttp2() ? Plan.once("/upload", 2, 10, 900_000) : Plan.once("/upload", 20, 1, 900_000);

        Uploads uploads = closeLater(new Uploads(protocol, port(), plan));

        until(uploads::isDone);
        assertThat(uploads.tally()).isEqualTo(Map.of("503", 20L));
    }

    @Test
    void sheddingUploadsLeavesTheRunningRequestsOfTheirConnectionAlone() throws Exception {
        start(limits(2, 0));
        assumeTrue(protocol.isHttp2());
        RawHttp2 connection = connectHttp2();
        List<RawHttp2.Stream> running = List.of(connection.get("/latch/1"), connection.get("/latch/2"));
        awaitCount("running", site::running, 2);
        String body = "x".repeat(100_000);

        // Far more in a second than any server's guard against floods of resets allows.
        for (int round = 0; round < 30; round++) {
            String sent = round < 2 ? body : "small";
            List<RawHttp2.Stream> shed = Stream.generate(() -> connection.beginPost("/upload"))
                    .limit(20)
                    .toList();
            connection.ping();
            shed.forEach(stream -> stream.send(sent, true));
            assertThat(shed).allSatisfy(stream -> assertThat(stream.outcome()).startsWith("503"));
        }

        site.unlatch(2);
        assertThat(running).extracting(RawHttp2.Stream::outcome).containsExactly("200 /latch/1", "200 /latch/2");
    }

    @Test
    void anUploadLargerThanTheWholeBudgetIsServed() throws Exception {
        start(limits(2, 2).maxBufferedBytes(100_000));
        byte[] body = Site.randomBytes(3_000_000);

        assertThat(client.post("/upload", body).text()).isEqualTo(Site.checksum(body));
    }

    @Test
    void uploadsPastTheBudgetAreServedLaterOrShedAndOtherRequestsGoOn() throws Exception {
        start(limits(64, 64).adaptive(false).maxBufferedBytes(1_000_000));
        Plan plan = protocol.isHttp2() ? Plan.once("/latch", 1, 40, 300_000) : Plan.once("/latch", 40, 1, 300_000);
        Uploads uploads = closeLater(new Uploads(protocol, port(), plan));
        until(() -> site.running() > 0);

        List<Call> others = client.getAll("/hello", 10);

        assertThat(statuses(others)).containsOnly(200);
        site.unlatch(40);
        until(uploads::isDone);
        assertThat(uploads.tally().keySet()).contains("200").isSubsetOf("200", "503");
        assertThat(pool.stats().shed(ShedReason.MEMORY))
                .isEqualTo(uploads.tally().getOrDefault("503", 0L));
    }
}
