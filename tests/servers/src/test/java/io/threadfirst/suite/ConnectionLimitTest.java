package io.threadfirst.suite;

import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.ShedReason;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Protocol;
import io.threadfirst.kit.RawHttp2;
import io.threadfirst.kit.Uploads;
import io.threadfirst.kit.Uploads.Plan;
import io.threadfirst.suite.rig.Rig;
import org.junit.jupiter.api.Test;

@OnEveryServer(value = Protocol.HTTP2, streaming = true)
class ConnectionLimitTest extends Rig {
    @Test
    void streamsThatAreCancelledAndReopenedDoNotTakeEveryThread() throws Exception {
        expectFailingHandlers();
        options = options.withRoute("/latch", route -> {}).withRoute("/hello", route -> {});
        start(limits(20, 100).adaptive(false));
        RawHttp2 connection = connectHttp2();

        for (int opened = 1; opened <= 30; opened++) {
            RawHttp2.Stream stream = connection.get("/latch");
            int decided = opened;
            until(() -> site.running() + pool.stats().shed() == decided);
            stream.reset();
            connection.ping();
            // Jetty tells of it on another thread.
            until(() -> pool.stats().sideBusy() + pool.stats().sideBacklog() == 0);
        }

        // A server may tell of a reset a moment after the next stream has come.
        assertThat(site.running()).isBetween(10, 15);
        assertThat(pool.stats().shed(ShedReason.CONNECTION_LIMIT)).isEqualTo(30 - site.running());
        assertThat(connection.get("/hello").outcome()).isEqualTo("200 /hello");
        site.unlatch(1_000);
        eventually(() -> assertThat(connection.get("/latch").outcome()).isEqualTo("200 /latch"));
    }

    @Test
    void oneConnectionCannotFillTheQueue() throws Exception {
        start(limits(2, 1_500).adaptive(false));
        Uploads flood = closeLater(new Uploads(protocol, port(), Plan.once("/latch", 1, 3_000, 0)));
        awaitCount("running", site::running, 2);
        // Either the server's stream limit holds the client back, or the gate sheds.
        until(() -> flood.isHeldBack() || flood.ended() + pool.getSubmittedCount() == 3_000);

        var other = client.get("/hello");
        site.unlatch(3_000);

        assertThat(other.status()).isEqualTo(200);
        until(flood::isDone);
        assertThat(flood.tally().keySet()).isSubsetOf("200", "503", Uploads.REFUSED);
        assertThat(pool.stats().shed(ShedReason.QUEUE_FULL)).isZero();
    }
}
