package io.threadfirst.recipes.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.spring.ThreadFirstAutoConfiguration;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class PropertiesTest {
    private final WebApplicationContextRunner runner = new WebApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(ThreadFirstAutoConfiguration.class));

    @ParameterizedTest
    @CsvSource({
        "enabled, flase,",
        "max-threads, 0,",
        "max-threads, many,",
        "max-thread, 50,",
        "min-threads, 30, max-threads=20",
        "queue-capacity, -1,",
        "max-queue-wait, 0s,",
        "max-queue-wait, 2 seconds,",
        "max-buffered-bytes, 1KB,",
        "keep-alive, -1s,",
        "exempt-paths, /*.css,",
        "routes[0].path, /a/**/b,",
        "routes[0].max-concurrent, 0, routes[0].path=/a",
        "routes[0].priority, urgent, routes[0].path=/a",
        "tenant-header, X Tenant,",
        "deadline-header, X:Timeout,",
        "client-timeout, 0s,",
        "allowed-origins, example.com,",
        "shed-response.status, 200,",
        "shed-response.retry-after, -1,",
        "shed-response.headers.connection, close,"
    })
    void aBadValueStopsTheStartWithItsName(String key, String value, String beside) {
        runner.withPropertyValues(
                        "threadfirst." + key + "=" + value, "threadfirst." + (beside == null ? "name=web" : beside))
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("threadfirst." + key));
    }

    @Test
    void aRouteNeedsAPath() {
        runner.withPropertyValues("threadfirst.routes[0].priority=high")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("threadfirst.routes[0].path"));
    }

    @Test
    void blankValuesAreUnsetAndAHighMinimumRaisesAnUnsetMaximum() {
        runner.withPropertyValues(
                        "threadfirst.max-threads=",
                        "threadfirst.queue-capacity=${UNSET:}",
                        "threadfirst.tenant-header=",
                        "threadfirst.exempt-paths=",
                        "threadfirst.minThreads= 300 ")
                .run(context -> assertThat(context.getBean("threadFirstPool", ThreadFirstExecutor.class)
                                .getMaximumPoolSize())
                        .isEqualTo(300));
    }

    @Test
    void everyPropertyIsDescribedForTheIdeAndInTheManual() throws IOException {
        String page = Files.readString(Path.of("../../../docs/spring-boot.md"));
        List<JsonNode> ours = new ArrayList<>();
        for (var file : Collections.list(
                getClass().getClassLoader().getResources("META-INF/spring-configuration-metadata.json"))) {
            try (InputStream json = file.openStream()) {
                new JsonMapper().readTree(json).path("properties").forEach(ours::add);
            }
        }
        ours.removeIf(property -> !property.path("name").asString().startsWith("threadfirst."));

        assertThat(ours).hasSizeGreaterThan(20).allSatisfy(property -> {
            assertThat(property.path("description").asString()).isNotBlank();
            assertThat(page).contains(property.path("name").asString().replaceAll(".*\\.", "") + "`");
        });
    }
}
