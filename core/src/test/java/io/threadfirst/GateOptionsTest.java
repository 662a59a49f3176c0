package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GateOptionsTest {
    private final GateOptions options =
            GateOptions.defaults().withExemptPaths("/health").withExemptPaths("/actuator/*");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/health",
                "/health?a=%20..",
                "/actuator",
                "/actuator/",
                "/actuator/health/live?x",
                "http://host/health"
            })
    void exempts(String path) {
        assertThat(options.exemption(path)).isNotNull();
        assertThat(GateOptions.defaults().exemption(path)).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "*", "/", "/healthy", "/health/x", "/HEALTH", "/actuators", "/x?/health", "/x/actuator/"})
    void doesNotExemptANeighbour(String path) {
        assertThat(options.exemption(path)).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/actuator/../api",
                "/actuator/%2e%2e/api",
                "/actuator/;/api",
                "/actuator/\\api",
                "/health#/../api"
            })
    void doesNotExemptAPathThatAServerMightResolveElsewhere(String path) {
        assertThat(options.exemption(path)).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "health", "/a*", "/*/b", "/a?b", "/a b", "/a#b"})
    void aBadPathIsNamed(String path) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> options.withExemptPaths(path))
                .withMessageStartingWith("GateOptions: exempt path (\"" + path + "\") must start with /");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    reports            | must start with /
                    /users/{id}/orders | must have * for a segment that varies
                    /users/:id         | must have * for a segment that varies
                    /reports/**        | must have * only as a whole segment
                    /*.css             | must have * only as a whole segment
                    /reports*          | must have * only as a whole segment
                    /a?b=c             | must be a plain path
                    /a b               | must be a plain path
                    /a%20b             | must be a plain path
                    /a/../b            | must be a plain path
                    /a//b              | must be a plain path
                    /checkout          | is given twice
                    /checkout/         | is given twice
                    """)
    void aBadRouteIsNamed(String pattern, String cause) {
        GateOptions withOne = options.withRoute(" /checkout\n", route -> {});

        assertThatIllegalArgumentException()
                .isThrownBy(() -> withOne.withRoute(pattern, route -> {}))
                .withMessageStartingWith("GateOptions: route (\"" + pattern + "\") " + cause);
    }

    @Test
    void aBadValueIsNamedWithItsRoute() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> options.withRoute("/a/*", route -> route.maxConcurrent(0)))
                .withMessage("GateOptions, route \"/a/*\": maxConcurrent (0) must be at least 1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> options.withRoute("/a", route -> route.maxQueueWait(Duration.ZERO)))
                .withMessage("GateOptions, route \"/a\": maxQueueWait (PT0S) must be positive");
        assertThatNullPointerException()
                .isThrownBy(() -> options.withRoute("/a", route -> route.priority(null)))
                .withMessage("GateOptions, route \"/a\": priority is null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "X Tenant", "X-Tenant:", "Mandant-\u00e4"})
    void aBadHeaderNameIsNamed(String name) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> options.withTenantHeader(name))
                .withMessage("GateOptions: tenant header (\"" + name + "\") is not an HTTP token");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> options.withDeadlineHeader(name))
                .withMessage("GateOptions: deadline header (\"" + name + "\") is not an HTTP token");
    }

    @Test
    void eachChangeKeepsTheOthers() {
        ShedResponse response = ShedResponse.defaults().withStatus(429);

        GateOptions changed = options.withShedResponse(response).withExemptPaths("/ready");

        assertThat(changed.shedResponse()).isSameAs(response);
        assertThat(changed.exemption("/health")).isNotNull();
        assertThat(options.exemption("/ready")).isNull();
    }
}
