package io.threadfirst.loadkit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class TestServerTest {
    private static final Duration LONG = Duration.ofSeconds(60);

    @ParameterizedTest
    @CsvSource({"JETTY,OURS", "JETTY,STOCK", "UNDERTOW,OURS", "UNDERTOW,STOCK", "NETTY,OURS", "NETTY,STOCK"})
    void runsNoMoreHandlersAtOnceThanItsRivals(Flavour flavour, Pooling pooling) throws Exception {
        int requests = TestServer.THREADS + 20;
        try (TestServer server = TestServer.start(flavour, pooling, Work::sleepIfAsked)) {
            Calls calls = Load.withPatience(LONG)
                    .phase(Duration.ofMillis(1), requests * 1000, Work.SLEEP + 400)
                    .run(server.port());

            assertThat(calls.served().count()).isEqualTo(requests);
            assertThat(calls.latencyMillis(100)).isGreaterThanOrEqualTo(799);
            assertThat(server.threads()).isBetween(1, TestServer.THREADS);
        }
    }

    @ParameterizedTest
    @CsvSource({"JETTY,OURS", "JETTY,STOCK", "UNDERTOW,OURS", "UNDERTOW,STOCK", "NETTY,OURS", "NETTY,STOCK"})
    void movesLargeBodiesWholeAndClosesWhenAsked(Flavour flavour, Pooling pooling) throws Exception {
        AtomicInteger handled = new AtomicInteger();
        try (TestServer server = TestServer.start(flavour, pooling, path -> handled.incrementAndGet())) {
            assertThat(bodyOfAnswer(server, "POST " + Bodies.UPLOAD, Bodies.LARGE))
                    .isEqualTo("ok\n");
            assertThat(bodyOfAnswer(server, "GET " + Bodies.DOWNLOAD, 0).length())
                    .isEqualTo(Bodies.LARGE);
            assertThat(handled).hasValue(2);
        }
    }

    /** Reads until the server closes. */
    private static String bodyOfAnswer(TestServer server, String request, int bodyBytes) throws IOException {
        try (Socket client = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            client.setSoTimeout((int) LONG.toMillis());
            String head = request + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: " + bodyBytes;
            client.getOutputStream().write((head + "\r\n\r\n" + "x".repeat(bodyBytes)).getBytes(US_ASCII));
            String answer = new String(client.getInputStream().readAllBytes(), US_ASCII);
            int end = answer.indexOf("\r\n\r\n");
            assertThat(answer.substring(0, end)).startsWith("HTTP/1.1 200").containsIgnoringCase("Connection: close");
            return answer.substring(end + 4);
        }
    }
}
