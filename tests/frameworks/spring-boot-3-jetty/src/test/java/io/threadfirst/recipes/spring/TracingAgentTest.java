package io.threadfirst.recipes.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.RawHttp1;
import io.threadfirst.recipes.Backend;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

class TracingAgentTest {
    @RestController
    @EnableAsync
    static class Traced {
        private final Mailer mailer;

        Traced(Mailer mailer) {
            this.mailer = mailer;
        }

        public static void main(String[] args) {
            ForkedShop.announce(Shop.run(
                    new Backend(),
                    List.of(Traced.class, Mailer.class),
                    "threadfirst.async-methods=true",
                    "logging.pattern.console=%m in trace %X{trace_id}%n"));
        }

        static String step(String name) {
            LoggerFactory.getLogger(Traced.class).warn("step {}", name);
            return name;
        }

        @GetMapping("/traced")
        Callable<String> traced() {
            step("controller");
            mailer.send().join();
            return () -> step("callable");
        }
    }

    static class Mailer {
        @Async
        public CompletableFuture<String> send() {
            return CompletableFuture.completedFuture(Traced.step("async"));
        }
    }

    @Test
    @Timeout(value = 5, unit = TimeUnit.MINUTES)
    void aRequestIsOneTraceWithOneServerSpan() throws Exception {
        try (var shop = new ForkedShop(
                Traced.class,
                "-javaagent:target/dependency/opentelemetry-javaagent.jar",
                "-Dotel.traces.exporter=console",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none",
                "-Dotel.java.enabled.resource.providers=io.opentelemetry.sdk.autoconfigure.EnvironmentResourceProvider")) {
            try (RawHttp1 client = shop.connect()) {
                client.get("/traced").expect("callable");
            }
            // The span ends a moment after the answer.
            List<String> output = shop.linesUpTo(" SERVER [");
            output.addAll(shop.terminate());

            assertThat(output)
                    .filteredOn(line -> line.contains(" SERVER ["))
                    .singleElement()
                    .satisfies(span -> assertThat(output)
                            .filteredOn(line -> line.startsWith("step "))
                            .hasSize(3)
                            .allMatch(line -> line.matches(".* \\w{32}") && span.contains(line.replaceAll(".* ", ""))));
        }
    }
}
