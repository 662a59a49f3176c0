package io.threadfirst;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The Java blocks of the configuration, servers, routes and migration pages, compiled. */
final class DocSnippets {
    private DocSnippets() {}

    static ThreadFirstExecutor build() {
        ThreadFirstExecutor pool = ThreadFirstExecutor.builder("api")
                .maxThreads(400)
                .maxQueueWait(Duration.ofSeconds(2))
                .build();
        return pool;
    }

    static void reconfigure(ThreadFirstExecutor pool) {
        pool.reconfigure(limits -> limits.minThreads(50).maxThreads(800).queueCapacity(2_000));
    }

    static GateOptions gateOptions() {
        GateOptions options = GateOptions.defaults()
                .withExemptPaths("/health", "/actuator/*")
                .withShedResponse(ShedResponse.defaults().withStatus(429));
        return options;
    }

    static GateOptions rules() {
        GateOptions options = GateOptions.defaults()
                .withRoute("/reports/*", route -> route.maxConcurrent(20).maxQueueWait(Duration.ofSeconds(30)))
                .withRoute("/checkout", route -> route.priority(Priority.HIGH))
                .withTenantHeader("X-Tenant")
                .withDeadlineHeader("X-Timeout-Ms");
        return options;
    }

    static ThreadFirstExecutor fromTomcat() {
        var pool = new ThreadFirstExecutor(25, 200, 60, TimeUnit.SECONDS, new TaskQueue(1_000));
        return pool;
    }
}
