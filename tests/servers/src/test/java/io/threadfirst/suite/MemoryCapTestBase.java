package io.threadfirst.suite;

import static io.threadfirst.waiting.Eventually.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.Client;
import io.threadfirst.kit.Fixture;
import io.threadfirst.kit.Protocol;
import io.threadfirst.kit.Stack;
import io.threadfirst.kit.Uploads;
import io.threadfirst.kit.Uploads.Plan;
import io.threadfirst.suite.rig.CappedServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;

/** Each load is several times what the server's memory could hold. {@code -Dload.scale=10} multiplies its connections. */
@Tag("slow")
abstract class MemoryCapTestBase extends Fixture {
    private static final int SCALE = Integer.getInteger("load.scale", 1);
    /** How long the backend stalls, which is part of the load. */
    private static final int STALL_SECONDS = SCALE > 1 ? 5 : 2;

    static final String NOTHING = "0 requests, 0 of 64 MB";

    @Parameter(0)
    Stack stack;

    @Parameter(1)
    Protocol protocol;

    @TempDir
    Path folder;

    private CappedServer server;
    Client probe;

    @BeforeEach
    void start() throws IOException {
        server = closeLater(new CappedServer(folder, stack));
        probe = closeLater(new Client(Protocol.HTTP1, port()));
    }

    @Override
    protected int port() {
        return server.port();
    }

    static Plan plan(String path, int connections, int streams, int bytes) {
        return Plan.once(path, connections * SCALE, streams, bytes);
    }

    void stallUnder(Plan plan) throws InterruptedException {
        Uploads uploads = closeLater(new Uploads(protocol, port(), plan));
        SECONDS.sleep(STALL_SECONDS);

        assertThat(probe.get("/release").status()).isEqualTo(200);

        assertEachAnswered(uploads, plan);
    }

    void assertEachAnswered(Uploads uploads, Plan plan) {
        // Moving the whole load takes as long as the machine needs. Only a long gap between answers is a fault.
        while (!uploads.isDone()) {
            int before = uploads.ended();
            eventually(() -> assertThat(uploads.isDone() || uploads.ended() > before)
                    .as("progress, with %s", uploads.tally())
                    .isTrue());
        }
        assertThat(uploads.tally().keySet())
                .as("%s", uploads.tally())
                .contains("200")
                .isSubsetOf("200", "503");
        assertThat(uploads.ended()).isEqualTo(plan.connections() * plan.requests());
        assertRecovers();
    }

    void assertRecovers() {
        eventually(() -> assertThat(probe.get("/held").text()).isEqualTo(NOTHING));
        assertThat(probe.post("/upload", new byte[1_000_000]).text()).isEqualTo("1000000");
    }
}
