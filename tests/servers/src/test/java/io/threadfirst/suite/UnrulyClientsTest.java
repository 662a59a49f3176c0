package io.threadfirst.suite;

import static io.threadfirst.kit.Call.statuses;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.resultOf;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.Call;
import io.threadfirst.kit.Client;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Stack;
import io.threadfirst.suite.rig.Rig;
import java.nio.ByteBuffer;
import org.eclipse.jetty.client.AsyncRequestContent;
import org.eclipse.jetty.util.Callback;
import org.junit.jupiter.api.Test;

@OnEveryServer(streaming = true)
class UnrulyClientsTest extends Rig {
    @Test
    void clientsThatLeaveWhileRunningOrWaitingCostNoCapacity() throws Exception {
        expectFailingHandlers();
        start(limits(2, 2));
        Client leaving = connect(server);
        occupy(leaving, 2);
        leaving.getAll("/hold/waiting", 2);
        awaitBacklog(2);

        leaving.close();
        backend.releaseAll();

        awaitCount("open connections", server::connectionsOpen, 0);
        assertFullCapacity();
    }

    @Test
    void aClientThatLeavesHalfwayThroughAnUploadFreesItsThread() throws Exception {
        expectFailingHandlers();
        start(limits(1, 1));
        AsyncRequestContent body = new AsyncRequestContent();
        Call upload = client.post("/upload", body);
        Callback.Completable written = new Callback.Completable();
        body.write(false, ByteBuffer.allocate(200_000), written);
        resultOf(written);
        // The socket takes that much before the server has seen any. Netty's aggregating form holds it without a
        // thread.
        until(() -> stack == Stack.NETTY ? pool.stats().bufferedBytes() > 0 : site.running() == 1);

        upload.leave();

        assertThat(client.get("/hello").status()).isEqualTo(200);
        assertFullCapacity();
    }

    @Test
    void aClientThatNeverReadsHoldsUpNoOtherAndItsLeavingFreesEverything() throws Exception {
        expectFailingHandlers();
        ioThreads = 1;
        start(limits(2, 20));
        Client deaf = connect(server);
        deaf.getWithoutReading("/download");

        assertThat(statuses(client.getAll("/hello", 20))).containsOnly(200);

        deaf.close();
        assertFullCapacity();
    }
}
