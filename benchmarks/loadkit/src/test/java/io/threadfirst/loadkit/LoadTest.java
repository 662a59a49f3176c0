package io.threadfirst.loadkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LoadTest {
    private static final Duration PATIENT = Duration.ofSeconds(60);

    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);
        server.createContext("/ok", exchange -> answer(exchange, 200));
        server.createContext("/busy", exchange -> answer(exchange, 503));
        server.createContext("/silent", exchange -> {});
        server.createContext("/hang-up", HttpExchange::close);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private static void answer(HttpExchange exchange, int status) throws IOException {
        exchange.sendResponseHeaders(status, 2);
        exchange.getResponseBody().write(new byte[2]);
        exchange.close();
    }

    private Calls run(Load load) throws Exception {
        return load.run(server.getAddress().getPort());
    }

    @Test
    void keepsSendingWhileNothingIsAnswered() throws Exception {
        List<HttpExchange> held = new ArrayList<>();
        server.createContext("/held", exchange -> {
            held.add(exchange);
            if (held.size() == 20) {
                for (HttpExchange each : held) {
                    answer(each, 200);
                }
            }
        });

        Calls calls = run(Load.withPatience(PATIENT).phase(Duration.ofMillis(200), 100, "/held"));

        assertThat(calls.withStatus(200).list())
                .extracting(Call::dueNanos)
                .isEqualTo(LongStream.range(0, 20).mapToObj(i -> i * 10_000_000).toList());
        assertThat(calls.list()).allMatch(call -> call.endNanos() >= 190_000_000);
    }

    @Test
    void tellsAnswersFromBrokenConnections() throws Exception {
        List<String> paths = List.of("/ok", "/busy", "/hang-up", "/ok");

        Calls calls = run(Load.withPatience(PATIENT).connections(2).phase(Duration.ofMillis(40), 100, paths::get));

        assertThat(calls.list()).extracting(Call::status).containsExactly(200, 503, Call.BROKEN, 200);
    }

    @Test
    void givesUpAfterItsPatience() throws Exception {
        Calls calls = run(Load.withPatience(Duration.ofMillis(50)).phase(Duration.ofMillis(30), 100, "/silent"));

        assertThat(calls.withStatus(Call.GAVE_UP).count()).isEqualTo(3);
        assertThat(calls.latencyMillis(0)).isGreaterThanOrEqualTo(50);
    }

    @Test
    void aFixedClientSendsUponEachAnswerUntilItsTimeIsUp() throws Exception {
        List<Call> calls = run(Load.withPatience(PATIENT).fixedClients(1, Span.first(Duration.ofMillis(300)), "/ok"))
                .list();

        for (int i = 1; i < calls.size(); i++) {
            assertThat(calls.get(i).dueNanos()).isEqualTo(calls.get(i - 1).endNanos());
        }
        assertThat(calls.get(calls.size() - 1).endNanos()).isGreaterThanOrEqualTo(300_000_000);
    }

    @Test
    void aSeedGivesTheSameArrivalsAndOnlyRefusedClientsRetry() throws Exception {
        Span span = Span.first(Duration.ofMillis(100));

        Calls served = run(Load.withPatience(PATIENT).poisson(span, 200, 2, new Random(7), random -> "/ok"));
        Calls refused = run(Load.withPatience(PATIENT).poisson(span, 200, 2, new Random(7), random -> "/busy"));

        assertThat(served.count()).isBetween(10, 30);
        assertThat(refused.count()).isEqualTo(3 * served.count());
        assertThat(refused.dueIn(span).list())
                .extracting(Call::dueNanos)
                .isEqualTo(served.list().stream().map(Call::dueNanos).toList());
    }

    @Test
    void readsAResponseThatArrivesByteByByte() throws IOException {
        byte[] response = "HTTP/1.1 503 Busy\r\nConnection: close\r\nContent-Length: 2\r\n\r\nno".getBytes(ISO_8859_1);
        ResponseReader reader = new ResponseReader();

        for (int i = 0; i < response.length; i++) {
            assertThat(reader.accept(ByteBuffer.wrap(response, i, 1))).isEqualTo(i == response.length - 1);
        }
        assertThat(reader.status()).isEqualTo(503);
        assertThat(reader.closesConnection()).isTrue();
    }

    @Test
    void percentilesAreByNearestRank() {
        Calls calls = new Calls(LongStream.rangeClosed(1, 200)
                .mapToObj(i -> new Call("/", 0, 200, (201 - i) * 1_000_000, 0))
                .toList());

        assertThat(calls.latencyMillis(50)).isEqualTo(100);
        assertThat(calls.latencyMillis(99)).isEqualTo(198);
        assertThat(calls.withStatus(503).latencyMillis(99)).isNaN();
    }
}
