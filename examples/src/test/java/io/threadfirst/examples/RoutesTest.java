package io.threadfirst.examples;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.serviceUnavailable;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.http.Fault;
import com.github.tomakehurst.wiremock.junit5.WireMockExtension;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.threadfirst.kit.Call;
import io.threadfirst.kit.Client;
import io.threadfirst.kit.Fixture;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Protocol;
import io.threadfirst.kit.Stack;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@OnEveryServer
class RoutesTest extends Fixture {
    @RegisterExtension
    static final WireMockExtension BACKEND = WireMockExtension.newInstance()
            .options(options().bindAddress("127.0.0.1").dynamicPort())
            .build();

    private final RunningServer server;
    private final Client client;

    RoutesTest(Stack stack, Protocol protocol) throws Exception {
        BackendClient backend = new BackendClient(URI.create("http://127.0.0.1:" + BACKEND.getPort() + "/slow"));
        Routes routes = new Routes(pool(1, 1), backend);
        server = ServerKind.valueOf(stack.name()).start(pool, RunningServer.loopback(0), routes);
        atEnd(() -> clock.advanceDuring(server::close));
        client = closeLater(new Client(protocol, port()));
    }

    @Override
    protected int port() {
        return server.address().getPort();
    }

    @Test
    void helloAndSleepGoThroughThePool() {
        assertThat(client.get("/hello").text()).isEqualTo("Hello\n");
        assertThat(client.get("/sleep?x=1&ms=5").text()).isEqualTo("Slept 5 ms on api-1\n");
        assertThat(client.get("/nothing").status()).isEqualTo(404);

        awaitCount("completed", pool::getCompletedTaskCount, 3);
    }

    @Test
    void anUploadIsReadToItsEnd() {
        assertThat(client.post("/upload", new byte[300_000]).text()).isEqualTo("Read 300000 bytes\n");
        assertThat(client.post("/upload?ms=1", new byte[5]).text()).isEqualTo("Read 5 bytes\n");
        assertThat(client.post("/upload?ms=x", new byte[0]).status()).isEqualTo(400);
    }

    @Test
    void aBadSleepGets400() {
        for (String query : List.of("", "?ms", "?ms=", "?ms=x", "?ms=-1", "?ms=1.5", "?ms=60001", "?ms=99999999999")) {
            Call call = client.get("/sleep" + query);
            assertThat(call.status()).as(query).isEqualTo(400);
            assertThat(call.text()).contains("from 0 to 60000");
        }
    }

    @Test
    void theBackendsAnswerIsPassedOnAndItsFailuresAre502() {
        BACKEND.stubFor(get("/slow").willReturn(ok("Grüße")));
        assertThat(client.get("/backend").text()).isEqualTo("Grüße\n");

        BACKEND.stubFor(get("/slow").willReturn(serviceUnavailable()));
        assertThat(client.get("/backend").status()).isEqualTo(502);

        BACKEND.stubFor(get("/slow").willReturn(aResponse().withFault(Fault.CONNECTION_RESET_BY_PEER)));
        assertThat(client.get("/backend").status()).isEqualTo(502);
    }

    @Test
    void healthStatsAndMetricsAnswerWhenThePoolIsFull() {
        fillThreads();
        pool.execute(() -> {});
        assertThat(client.get("/hello").status()).isEqualTo(503);

        assertThat(client.get("/health").text()).isEqualTo("OK\n");
        Call stats = client.get("/stats");
        assertThat(stats.header("Content-Type")).isEqualTo("application/json");
        JsonObject json = JsonParser.parseString(stats.text()).getAsJsonObject();
        assertThat(List.of("threads", "busy", "backlog", "shed"))
                .allMatch(figure -> json.get(figure).getAsInt() == 1);
        assertThat(client.get("/metrics").text()).contains("threadfirst_threads_busy{name=\"api\"} 1.0");
    }
}
