package io.threadfirst.suite;

import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.Call;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.TextSocket;
import io.threadfirst.servers.ServerUnderTest;
import io.threadfirst.suite.rig.Rig;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@OnEveryServer
class HousekeepingTest extends Rig {
    @Test
    void webSocketMessagesAndTheAccessLogGoOnWhileThePoolIsSaturated() throws Exception {
        logAccess = true;
        start(limits(2, 2));
        try (TextSocket socket = new TextSocket(port(), ServerUnderTest.ECHO)) {
            // The thread that served the handshake must be free again before the pool is filled.
            awaitIdle();
            List<Call> first = occupy(client, 2);
            client.getAll("/hold/waiting", 2);
            awaitBacklog(2);
            assertThat(client.get("/hello").status()).isEqualTo(503);

            socket.send("one");
            socket.send("two");

            // Requests finish one at a time, and more arrive than finish, so the pool never has a thread to spare.
            AtomicInteger round = new AtomicInteger();
            eventually(() -> {
                int arrived = backend.arrived();
                client.getAll("/hold/more-" + round.incrementAndGet(), 2);
                backend.release(1);
                awaitCount("calls at the backend", backend::arrived, arrived + 1);
                assertThat(socket.received()).containsExactly("one", "two");
                assertThat(server.accessLog())
                        .contains(first.get(0).target(), first.get(1).target());
            });

            backend.releaseAll();
            awaitIdle();
            socket.send("three");
            eventually(() -> assertThat(socket.received()).containsExactly("one", "two", "three"));
            eventually(() -> assertThat(server.accessLog()).containsAll(site.started()));
        }
    }
}
