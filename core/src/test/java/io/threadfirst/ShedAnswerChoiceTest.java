package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShedAnswerChoiceTest extends PoolTestBase {
    private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";

    private final ThreadFirstExecutor pool = pool(builder(0, 1, 0));

    private RequestGate allowing(String... origins) {
        return new RequestGate(pool, GateOptions.defaults().withAllowedOrigins(origins));
    }

    @ParameterizedTest
    @CsvSource({
        "' HTTPS://App.Example.com/ ', https://app.example.com",
        "https://app.example.com:443, https://app.example.com",
        "http://localhost:3000, http://localhost:3000",
        "http://[::1]:80, http://[::1]",
        "capacitor://localhost, capacitor://localhost"
    })
    void anOriginAsPeopleTypeItMatchesWhatBrowsersSend(String typed, String sent) {
        RequestGate gate = allowing(typed);

        assertThat(gate.shedResponse(sent).headers()).containsEntry(ALLOW_ORIGIN, sent);
        assertThat(gate.shedResponse(sent + "1")).isSameAs(gate.shedResponse());
        assertThat(gate.shedResponse(null)).isSameAs(gate.shedResponse());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "app.example.com", "https://*.example.com", "https://example.com/app", "null"})
    void aBadOriginIsNamed(String origin) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> allowing(origin))
                .withMessageStartingWith("GateOptions: allowed origin (\"" + origin + "\") must be");
    }

    @Test
    void aStarAllowsAnyOriginWithoutCredentialsAndEchoesNothing() {
        assertThat(allowing("*").shedResponse("https://a\r\nSet-Cookie: b").headers())
                .containsEntry(ALLOW_ORIGIN, "*")
                .doesNotContainKey("Access-Control-Allow-Credentials");
    }

    @Test
    void aHandlerChoosesTheAnswerWhenItIsReady() {
        var later = new CompletableFuture<ShedResponse>();
        ShedResponse chosen = ShedResponse.defaults().withStatus(429);

        var answer = allowing().shedResponse(null, (request, usual) -> later, "request");

        assertThat(answer).isNotDone();
        later.complete(chosen);
        assertThat(answer).isCompletedWithValue(chosen);
    }

    @Test
    void aHandlerThatFailsInAnyWayLeavesTheUsualAnswer() {
        RequestGate gate = allowing();
        List<ShedHandler<String>> broken = List.of(
                (request, usual) -> {
                    throw new AssertionError("thrown");
                },
                (request, usual) -> null,
                (request, usual) -> CompletableFuture.completedFuture(null),
                (request, usual) -> CompletableFuture.failedFuture(new IllegalStateException()));

        assertThat(broken)
                .allSatisfy(handler -> assertThat(gate.shedResponse(null, handler, "request"))
                        .isCompletedWithValue(gate.shedResponse()));
        pool.close();
        assertThat(log.lines("the shed handler failed")).hasSize(1);
    }
}
