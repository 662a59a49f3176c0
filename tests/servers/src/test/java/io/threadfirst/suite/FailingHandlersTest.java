package io.threadfirst.suite;

import static io.threadfirst.kit.Call.statuses;
import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.http.Fault;
import io.threadfirst.kit.Call;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Stack;
import io.threadfirst.suite.rig.Rig;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnEveryServer(streaming = true)
class FailingHandlersTest extends Rig {
    @Test
    void aHandlerThatThrowsGives500AndIsLoggedAndCostsNoCapacity() throws Exception {
        expectFailingHandlers();
        countBuffers = true;
        start(limits(1, 1));

        for (String target : List.of("/exception", "/error")) {
            Call call = client.get(target);
            assertThat(call.status()).isEqualTo(500);
            // Jetty has its own error page.
            if (stack != Stack.JETTY) {
                assertThat(call.text()).isEmpty();
            }
            assertThat(client.connectionsOpened()).isOne();
        }

        eventually(() -> assertThat(loggedStackTraces())
                .hasSize(2)
                .anyMatch(trace -> trace.contains("IllegalStateException"))
                .anyMatch(trace -> trace.contains("StackOverflowError")));
        eventually(() -> assertThat(pool.stats().failed()).isEqualTo(2));
        assertFullCapacity();
    }

    @Test
    void everyBackendFaultGives500AndCostsNoCapacity() throws Exception {
        expectFailingHandlers();
        start(limits(2, 4));

        for (Fault fault : Fault.values()) {
            assertThat(statuses(client.getAll("/fault/" + fault, 3)))
                    .as("%s", fault)
                    .containsOnly(500);
        }

        // Undertow takes an IOException for a lost client, and keeps quiet about it.
        if (stack != Stack.UNDERTOW) {
            eventually(() -> assertThat(loggedStackTraces()).anyMatch(trace -> trace.contains("IOException")));
        }
        assertThat(pool.stats().shed()).isZero();
        assertFullCapacity();
    }
}
