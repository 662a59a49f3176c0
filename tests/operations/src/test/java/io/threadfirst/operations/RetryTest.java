package io.threadfirst.operations;

import static io.threadfirst.waiting.Eventually.inBackground;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.Call;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which requests the shipped HAProxy configuration sends twice. Requests come one at a time, so instances take turns. */
class RetryTest {
    private static final int REQUESTS = 12;

    private Fleet fleet;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        fleet = new Fleet(folder);
    }

    @AfterEach
    void stop() {
        if (fleet != null) {
            fleet.close();
        }
    }

    @Test
    void aShedRequestRunsOnceOnAnotherInstanceWhateverItsMethod() {
        Instance full = fleet.instances.get(0);
        full.shedEverything();

        for (String method : List.of("GET", "HEAD", "DELETE")) {
            long before = full.shed();
            for (int i = 0; i < REQUESTS; i++) {
                assertThat(fleet.client.send("/", call -> call.method(method)).status())
                        .isEqualTo(200);
            }
            assertThat(full.shed()).as(method).isGreaterThan(before);
        }
        long before = full.shed();
        for (int i = 0; i < REQUESTS; i++) {
            assertThat(fleet.client.post("/", new byte[14_000]).text()).isEqualTo("14000 bytes");
        }

        assertThat(full.shed()).isGreaterThan(before);
        assertThat(fleet.started()).isEqualTo(4 * REQUESTS);
    }

    @Test
    void aRequestThatIsShedTwiceGetsTheUsual503() {
        fleet.instances.forEach(Instance::shedEverything);

        for (int i = 0; i < REQUESTS; i++) {
            List<Long> before = sheds();
            Call call = fleet.client.post("/", new byte[100]);

            assertThat(call.status()).isEqualTo(503);
            assertThat(call.header("Retry-After")).isEqualTo("1");
            assertThat(call.text()).startsWith("The server is busy");
            assertThat(List.of(0, 1, 2))
                    .map(index -> sheds().get(index) - before.get(index))
                    .containsExactlyInAnyOrder(0L, 1L, 1L);
        }
    }

    @Test
    void theApplicationsOwn503IsNotReplayed() {
        for (int i = 0; i < REQUESTS; i++) {
            Call call = fleet.client.post(Instance.UNAVAILABLE, new byte[100]);

            assertThat(call.status()).isEqualTo(503);
            assertThat(call.text()).startsWith("You were charged").hasSize(38);
        }
        assertThat(fleet.started()).isEqualTo(REQUESTS);
    }

    @Test
    void aRequestLargerThanTheBufferIsNotRetried() {
        fleet.instances.forEach(Instance::shedEverything);

        for (int i = 0; i < REQUESTS; i++) {
            assertThat(fleet.client.post("/", new byte[20_000]).status()).isEqualTo(503);
        }
        assertThat(fleet.shed()).isEqualTo(REQUESTS);
    }

    @Test
    void aRequestOfAnySizeGoesElsewhereIfNothingListens() throws Exception {
        // The last, whose first check comes latest.
        fleet.instances.get(2).stop();

        for (int i = 0; i < REQUESTS; i++) {
            assertThat(fleet.client.post("/", new byte[200_000]).text()).isEqualTo("200000 bytes");
        }
    }

    @Test
    void whenAConnectionClosesInSilenceAGetIsRetriedAndAPostIsNot() throws Exception {
        Instance closing = fleet.instances.get(0);
        closing.stop();
        AtomicInteger swallowed = new AtomicInteger();
        try (ServerSocket listener = new ServerSocket(closing.port, 50, InetAddress.getLoopbackAddress())) {
            Future<Void> unused = inBackground(() -> answerOnlyChecks(listener, swallowed));

            while (swallowed.get() < 2) {
                assertThat(fleet.client.get("/").status()).isEqualTo(200);
            }
            while (swallowed.get() < 4) {
                int before = swallowed.get();
                int status = fleet.client.post("/", new byte[100]).status();
                assertThat(status).isEqualTo(swallowed.get() > before ? 502 : 200);
            }
        }
    }

    private static void answerOnlyChecks(ServerSocket listener, AtomicInteger swallowed) throws IOException {
        while (!listener.isClosed()) {
            try (Socket socket = listener.accept()) {
                String line = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
                if (line != null && line.contains(Listeners.HEALTH)) {
                    socket.getOutputStream().write("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n".getBytes(UTF_8));
                } else if (line != null) {
                    swallowed.incrementAndGet();
                }
            } catch (SocketException reset) {
                // HAProxy gave up on a check, or the test is over.
            }
        }
    }

    private List<Long> sheds() {
        return fleet.instances.stream().map(Instance::shed).toList();
    }
}
