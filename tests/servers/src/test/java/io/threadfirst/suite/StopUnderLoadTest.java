package io.threadfirst.suite;

import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Uploads;
import io.threadfirst.kit.Uploads.Plan;
import io.threadfirst.suite.rig.Rig;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code -Dstops=50} stops each server that often. */
@Tag("slow")
@OnEveryServer(streaming = true)
class StopUnderLoadTest extends Rig {
    private static final int STOPS = Integer.getInteger("stops", 3);

    @Test
    void everyHandlerThatRanHasItsAnswerDelivered() throws Exception {
        start(limits(200, 10_000));
        extendShutdownIdleTimeout();
        for (int stop = 0; stop < STOPS; stop++) {
            String path = "/upload/" + stop;
            Plan plan = protocol.isHttp2() ? Plan.once(path, 4, 40, 200_000) : Plan.once(path, 160, 1, 200_000);
            try (Uploads uploads = new Uploads(protocol, port(), plan.forEver())) {
                until(() -> uploads.ended() >= 160);

                stopDuring(uploads, server::stop);

                until(uploads::isDone);
                List<String> ran = site.started().stream()
                        .filter(target -> target.startsWith(path + "/"))
                        .toList();
                assertThat(ran.stream().map(uploads::outcome).distinct())
                        .as("stop %d: %s", stop, uploads.tally())
                        .containsExactly("200");
                // On HTTP/1.1, a request can always cross the closing of its idle connection.
                if (protocol.isHttp2()) {
                    assertThat(uploads.tally().keySet()).isSubsetOf("200", "503", Uploads.REFUSED);
                }
            }
            server.start();
        }
    }
}
