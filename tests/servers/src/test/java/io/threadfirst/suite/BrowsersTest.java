package io.threadfirst.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.Call;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.suite.rig.Rig;
import org.junit.jupiter.api.Test;

@OnEveryServer
class BrowsersTest extends Rig {
    private static final String APP = "https://app.example.com";

    private void startFull() throws Exception {
        start(limits(2, 0));
        occupy(client, 2);
    }

    private Call from(String origin) {
        return client.send("/hello", request -> request.headers(headers -> headers.put("Origin", origin)));
    }

    private Call asPreflight(String method) {
        return client.send(
                "/hello",
                request -> request.method(method)
                        .headers(headers -> headers.put("Origin", APP).put("Access-Control-Request-Method", "PUT")));
    }

    @Test
    void onlyAnAllowedOriginMayReadTheAnswerAndItsRetryAfter() throws Exception {
        options = options.withAllowedOrigins(APP);
        startFull();

        Call allowed = from(APP);
        assertThat(allowed.status()).isEqualTo(503);
        assertThat(allowed.header("Access-Control-Allow-Origin")).isEqualTo(APP);
        assertThat(allowed.header("Access-Control-Allow-Credentials")).isEqualTo("true");
        assertThat(allowed.header("Access-Control-Expose-Headers")).contains("Retry-After");

        Call other = from(APP + ".example.net");
        assertThat(other.status()).isEqualTo(503);
        assertThat(other.header("Access-Control-Allow-Origin")).isNull();
    }

    @Test
    void aFullServerLetsTheApplicationAnswerAPreflightAndNothingThatPosesAsOne() throws Exception {
        options = options.withAllowedOrigins(APP);
        startFull();

        assertThat(asPreflight("OPTIONS").text()).isEqualTo("/hello");
        assertThat(asPreflight("GET").status()).isEqualTo(503);
        assertThat(client.send("/hello", request -> request.method("OPTIONS")).status())
                .isEqualTo(503);
    }

    @Test
    void byDefaultNoOriginIsAllowed() throws Exception {
        startFull();

        assertThat(from(APP).header("Access-Control-Allow-Origin")).isNull();
        assertThat(asPreflight("OPTIONS").status()).isEqualTo(503);
    }
}
