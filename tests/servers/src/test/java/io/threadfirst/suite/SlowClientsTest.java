package io.threadfirst.suite;

import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.resultOf;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.threadfirst.kit.Call;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Protocol;
import io.threadfirst.kit.Stack;
import io.threadfirst.suite.rig.Rig;
import io.threadfirst.suite.rig.Site;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.eclipse.jetty.client.AsyncRequestContent;
import org.eclipse.jetty.util.Callback;
import org.junit.jupiter.api.Test;

@OnEveryServer(
        value = {Protocol.HTTP1, Protocol.HTTP2, Protocol.HTTP1_TLS},
        streaming = true)
class SlowClientsTest extends Rig {
    private static final Duration SHORT = Duration.ofMillis(600);

    private void startWithTimeout(Duration clientTimeout, int threads) throws Exception {
        options = options.withClientTimeout(clientTimeout);
        start(limits(threads, 10).adaptive(false));
    }

    private Call uploadInPart(AsyncRequestContent body) {
        Call upload = connect(server).post("/upload", body);
        write(body, 1_000);
        return upload;
    }

    private static void write(AsyncRequestContent body, int bytes) {
        Callback.Completable written = new Callback.Completable();
        body.write(false, ByteBuffer.allocate(bytes), written);
        resultOf(written);
    }

    @Test
    void aSilentUploadIsCutOffAtTheTimeout() throws Exception {
        expectFailingHandlers();
        startWithTimeout(SHORT, 4);

        AsyncRequestContent body = new AsyncRequestContent();
        Call silent = uploadInPart(body);

        advanceUntilClientTimeouts(1);
        awaitEmpty();
        // This client is not done with an early answer until its body ends.
        body.close();
        until(silent::isDone);
    }

    @Test
    void aDownloadThatIsNeverReadIsCutOffAtTheTimeout() throws Exception {
        expectFailingHandlers();
        startWithTimeout(SHORT, 4);

        connect(server).getWithoutReading("/download");

        advanceUntilClientTimeouts(1);
        awaitEmpty();
    }

    @Test
    void silentClientsGiveUpTheirThreadsSoonerToOthersButNoMoreThanAreNeeded() throws Exception {
        expectFailingHandlers();
        startWithTimeout(Duration.ofSeconds(9), 3);
        assumeFalse(stack == Stack.NETTY, "its handlers never wait for a client");
        uploadInPart(new AsyncRequestContent());
        uploadInPart(new AsyncRequestContent());
        connect(server).getWithoutReading("/download");
        awaitCount("busy threads", pool::getActiveCount, 3);
        awaitClientWaits(3);
        // Falling behind takes a sixth of the timeout.
        clock.advanceMillis(1_700);
        assertThat(pool.stats().clientTimeouts()).isZero();

        Call other = enqueue(client, "/hello");
        clock.advanceUntil(() -> pool.stats().clientTimeouts() > 0);

        assertThat(other.status()).isEqualTo(200);

        assertThat(pool.stats().clientTimeouts()).isBetween(1L, 2L);
    }

    @Test
    void aSlowButLiveUploadAndALongPollOutlastTheTimeout() throws Exception {
        startWithTimeout(SHORT, 4);
        Call poll = client.get("/latch");
        awaitCount("running", site::running, 1);
        AsyncRequestContent body = new AsyncRequestContent();
        Call upload = uploadInPart(body);

        // A byte at a time, far below the rate that a server without free threads requires.
        runSlowClient(SHORT, () -> write(body, 1));
        body.close();
        site.unlatch(1);

        assertThat(upload.text()).isEqualTo(Site.checksum(new byte[1_003]));
        assertThat(poll.status()).isEqualTo(200);
        assertThat(pool.stats().clientTimeouts()).isZero();
    }
}
