package io.threadfirst.spring;

import io.threadfirst.Priority;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/**
 * What the application's configuration says. A setting that it leaves out is null.
 *
 * @param enabled Whether ThreadFirst does anything.
 * @param name Name of the pool, in its threads' names, its meters and its log lines.
 * @param maxThreads How many requests run at once before any waits. Defaults to the server's own thread limit if that is
 *     set, or else to 200.
 * @param minThreads How many threads stay when idle. Defaults to server.jetty.threads.min if that is set, or else to 10.
 * @param queueCapacity How many requests may wait. Defaults to server.jetty.threads.max-queue-capacity if that is set,
 *     or else to 10000.
 * @param maxQueueWait How long a request may wait before it is shed. Defaults to 10s.
 * @param maxBufferedBytes How much of the requests the server may buffer. Defaults to a quarter of the JVM's memory.
 * @param keepAlive How long a thread above the minimum stays idle. Defaults to server.jetty.threads.idle-timeout if that
 *     is set, or else to 60s.
 * @param adaptive Whether the pool learns a limit, and keeps threads for routes in steady use.
 * @param strictFifo Whether requests start in order even under overload.
 * @param virtualThreads Whether requests run on virtual threads. Defaults to spring.threads.virtual.enabled.
 * @param jmx Whether the pool has an MXBean. Defaults to spring.jmx.enabled.
 * @param exemptPaths Paths within the application that answer when the pool is full, beside Actuator's health and
 *     metrics. Each is whole, or a prefix such as /internal/**.
 * @param routes Rules for single routes. Other routes are learned from their paths.
 * @param tenantHeader Header whose values get fair shares of the threads.
 * @param deadlineHeader Header with the milliseconds that the client will wait.
 * @param clientTimeout How long a read or write may wait for a silent client. Defaults to the server's own limit if that
 *     is set, or else to 30s.
 * @param allowedOrigins Origins that may read a shed request's answer, beside those of Spring's CORS configuration.
 * @param shedResponse The answer to a shed request.
 * @param asyncControllers Whether a controller's Callable or streaming body runs on its request's thread.
 * @param asyncMethods Whether Boot's executor for Async methods grows before it queues.
 */
@ConfigurationProperties("threadfirst")
record ThreadFirstProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("web") String name,
        @Nullable Integer maxThreads,
        @Nullable Integer minThreads,
        @Nullable Integer queueCapacity,
        @Nullable Duration maxQueueWait,
        @Nullable DataSize maxBufferedBytes,
        @Nullable Duration keepAlive,
        @DefaultValue("true") boolean adaptive,
        @DefaultValue("false") boolean strictFifo,
        @Nullable Boolean virtualThreads,
        @Nullable Boolean jmx,
        @DefaultValue List<String> exemptPaths,
        @DefaultValue List<Route> routes,
        @Nullable String tenantHeader,
        @Nullable String deadlineHeader,
        @Nullable Duration clientTimeout,
        @DefaultValue List<String> allowedOrigins,
        @DefaultValue Answer shedResponse,
        @DefaultValue("true") boolean asyncControllers,
        @DefaultValue("false") boolean asyncMethods) {

    /**
     * One route's rule.
     *
     * @param path Path within the application, such as /checkout, /users/{id}/orders or /reports/**.
     * @param maxConcurrent How many of its requests run at once.
     * @param maxQueueWait How long its requests may wait.
     * @param priority Which waiting requests go first.
     */
    record Route(
            @Nullable String path,
            @Nullable Integer maxConcurrent,
            @Nullable Duration maxQueueWait,
            @Nullable Priority priority) {}

    /**
     * The answer to a shed request.
     *
     * @param status Status code, from 400 to 599.
     * @param retryAfter Value of the Retry-After header. A bare number is seconds.
     * @param body Text of the body. Defaults to one line that asks the client to try again.
     * @param contentType Media type of a body that is set.
     * @param headers Further headers.
     */
    record Answer(
            @DefaultValue("503") int status,

            @DefaultValue("1s") @DurationUnit(ChronoUnit.SECONDS)
            Duration retryAfter,

            @Nullable String body,
            @DefaultValue("text/plain; charset=utf-8") String contentType,
            @DefaultValue Map<String, String> headers) {}
}
