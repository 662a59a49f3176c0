package io.threadfirst.recipes.spring;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.common.KeyValue;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationFilter;
import io.threadfirst.kit.RawHttp1;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.http.server.observation.ServerRequestObservationContext;

class MetricsTest extends ShopFixture {
    /** Held by a test that needs the recording of sheds to be stuck. */
    private static volatile CompletableFuture<Void> recording = CompletableFuture.completedFuture(null);

    static class TenantTag implements ObservationFilter {
        @Override
        public Observation.Context map(Observation.Context context) {
            if (context instanceof ServerRequestObservationContext http) {
                recording.join();
                String tenant = http.getCarrier().getHeader("X-Tenant");
                context.addLowCardinalityKeyValue(KeyValue.of("tenant", String.valueOf(tenant)));
            }
            return context;
        }
    }

    private long count(String... tags) {
        return context.getBean(MeterRegistry.class).find("http.server.requests").tags(tags).timers().stream()
                .mapToLong(Timer::count)
                .sum();
    }

    @Test
    void shedsAreScrapedBesideTheServedRequestsWithTheSameTags() {
        start(List.of(TenantTag.class), "server.servlet.context-path=/shop", "spring.mvc.servlet.path=/api");
        assertThat(get("/shop/api/orders/1", "X-Tenant: a").status()).isEqualTo(200);
        fill();

        for (int i = 0; i < 3; i++) {
            assertThat(get("/shop/api/orders/" + i, "x-tenant: a").status()).isEqualTo(503);
        }
        assertThat(send("DELETE", "/shop/api/slow").status()).isEqualTo(503);
        assertThat(status("/shop/api/no/such/path")).isEqualTo(503);

        eventually(() -> assertThat(count("status", "503")).isEqualTo(5));
        String series = "http_server_requests_seconds_count{error=\"none\",exception=\"none\",method=\"GET\","
                + "outcome=\"%s\",status=\"%d\",tenant=\"a\",uri=\"/orders/{id}\"} %d";
        assertThat(get("/shop/api/actuator/prometheus").body())
                .contains(series.formatted("SUCCESS", 200, 1), series.formatted("SERVER_ERROR", 503, 3))
                .contains("threadfirst_requests_shed_total{name=\"web\",reason=\"queue_full\"} 5")
                .doesNotContain("no/such/path");
        assertThat(backend.calls()).isZero();
    }

    @Test
    void stuckMetricsDelayNoAnswerAndLoseNoCount() throws IOException {
        start(List.of(TenantTag.class));
        fill();
        recording = new CompletableFuture<>();
        atEnd(() -> recording.complete(null));

        RawHttp1 client = connect();
        for (int i = 0; i < 2_500; i++) {
            client.get("/orders/1").expect(503);
        }
        recording.complete(null);

        eventually(() -> assertThat(count("status", "503")).isEqualTo(2_500));
        assertThat(count("status", "503", "uri", "UNKNOWN")).isPositive();
    }
}
