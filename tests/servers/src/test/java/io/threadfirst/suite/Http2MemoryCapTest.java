package io.threadfirst.suite;

import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Protocol;
import io.threadfirst.kit.Uploads;
import io.threadfirst.kit.Uploads.Plan;
import org.junit.jupiter.api.Test;

@OnEveryServer(value = Protocol.HTTP2, streaming = true)
class Http2MemoryCapTest extends MemoryCapTestBase {
    @Test
    void manySmallerUploadsInAStallAreEachAnswered() throws Exception {
        stallUnder(plan("/stall", 30, 150, 200_000));
    }

    @Test
    void aBurstOfUploadsIsAnswered() {
        Plan plan = plan("/upload", 8, 100, 500_000);

        assertEachAnswered(closeLater(new Uploads(protocol, port(), plan)), plan);
    }
}
