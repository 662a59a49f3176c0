package io.threadfirst.suite;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Uploads;
import io.threadfirst.kit.Uploads.Plan;
import org.junit.jupiter.api.Test;

@OnEveryServer(streaming = true)
class MemoryCapTest extends MemoryCapTestBase {
    @Test
    void largeUploadsInAStallAreEachAnswered() throws Exception {
        stallUnder(
                protocol.isHttp2()
                        ? plan("/stall", 8, 100, 500_000).withSmallFrames()
                        : plan("/stall", 500, 1, 1_000_000));
    }

    @Test
    void uploadsThatStopHalfwayDoNotKeepOutAnother() {
        Plan plan = protocol.isHttp2() ? plan("/upload", 8, 100, 1_000_000) : plan("/upload", 300, 1, 1_000_000);
        try (Uploads silent = new Uploads(protocol, port(), plan.silentHalfway())) {
            eventually(() -> assertThat(probe.get("/held").text()).isNotEqualTo(NOTHING));

            eventually(
                    () -> assertThat(probe.post("/upload", new byte[1_000_000]).text())
                            .isEqualTo("1000000"));
            assertThat(silent.tally()).doesNotContainKey("200");
        }
        assertRecovers();
    }
}
