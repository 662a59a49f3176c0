package io.threadfirst.recipes.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.RawHttp1;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProbesTest extends ShopFixture {
    private void assertOnlyTheseAnswer(List<String> answering, List<String> shed) {
        fill();
        assertThat(answering)
                .allSatisfy(path -> assertThat(status(path)).as(path).isEqualTo(200));
        assertThat(shed).allSatisfy(path -> assertThat(status(path)).as(path).isEqualTo(503));
    }

    @Test
    void belowAContextPathAndAServletPath() {
        start(
                "server.servlet.context-path=/shop/",
                "spring.mvc.servlet.path=/api",
                "management.endpoint.health.probes.add-additional-paths=true");

        assertOnlyTheseAnswer(
                Stream.of("health", "health/liveness", "health/readiness", "prometheus", "metrics/jvm.threads.live")
                        .map(id -> "/shop/api/actuator/" + id)
                        .toList(),
                List.of("/shop/api/actuator/beans", "/shop/api/orders/1"));
        assertThat(status("/shop/api/livez")).isEqualTo(200);
    }

    @Test
    void atTheRootAndUnderOtherNames() {
        start(
                "management.endpoints.web.base-path=/",
                "management.endpoints.web.path-mapping.health=status",
                "management.endpoints.web.path-mapping.prometheus=/internal/scrape",
                "management.endpoint.health.group.alive.include=ping",
                "management.endpoint.health.group.alive.additional-path=server:/healthz",
                "management.endpoint.health.group.other.include=ping");

        assertOnlyTheseAnswer(
                List.of("/status", "/status/liveness", "/internal/scrape", "/healthz"),
                List.of("/orders/1", "/health", "/livez"));
    }

    @Test
    void onAManagementPort() throws IOException {
        start(
                "management.server.port=0",
                "management.server.address=127.0.0.1",
                "management.endpoint.health.probes.add-additional-paths=true");

        assertOnlyTheseAnswer(List.of("/livez", "/readyz"), List.of("/orders/1", "/actuator/health"));
        RawHttp1 management = closeLater(
                new RawHttp1(context.getEnvironment().getRequiredProperty("local.management.port", Integer.class)));
        management.get("/actuator/health/liveness").expect(200);
        assertThat(management.get("/actuator/prometheus").expect(200).body())
                .contains("threadfirst_threads_busy{name=\"web\"} 1");
    }
}
