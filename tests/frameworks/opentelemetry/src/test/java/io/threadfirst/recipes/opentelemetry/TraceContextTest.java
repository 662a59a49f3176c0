package io.threadfirst.recipes.opentelemetry;

import static io.threadfirst.kit.RawHttp1.head;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Context;
import io.threadfirst.ShedReason;
import io.threadfirst.Sheddable;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.Stack;
import io.threadfirst.servers.ServerUnderTest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs under the real agent twice: as it comes, and with the pool named in its list of executors. */
class TraceContextTest {
    private static final boolean INCLUDED = System.getenv("OTEL_INSTRUMENTATION_EXECUTORS_INCLUDE") != null;
    private static final String SPAN_ID = "1".repeat(16);

    enum Way {
        EXECUTE,
        SUBMIT,
        FORCE,
        ADMIT
    }

    @ParameterizedTest
    @CsvSource({"EXECUTE, false, true", "SUBMIT, true, true", "FORCE, false, false", "ADMIT, false, false"})
    void theAgentCarriesContextOnSomeWaysIn(Way way, boolean alone, boolean included) {
        assertThat(seenBy(plainPool(), way)).isEqualTo(expected(INCLUDED ? included : alone));
    }

    @ParameterizedTest
    @EnumSource
    void theDecoratorCarriesContextOnEveryWayIn(Way way) {
        assertThat(seenBy(decoratedPool(), way)).isEqualTo(Traces.IDS);
    }

    @ParameterizedTest
    @CsvSource({"JETTY, false", "UNDERTOW, true", "NETTY, false"})
    void theAgentCarriesContextThroughOneGate(Stack server, boolean carried) throws Exception {
        assertThat(seenBy(plainPool(), server, 1)).isEqualTo(expected(carried));
    }

    @ParameterizedTest
    @EnumSource
    void theDecoratorCarriesContextThroughEveryGate(Stack server) throws Exception {
        assertThat(seenBy(decoratedPool(), server, 1)).isEqualTo(Traces.IDS);
    }

    @ParameterizedTest
    @EnumSource
    void pipelinedRequestsKeepTheirOwnTraces(Stack server) throws Exception {
        assertThat(seenBy(decoratedPool(), server, Traces.IDS.size())).isEqualTo(Traces.IDS);
    }

    private static List<String> expected(boolean carried) {
        return carried ? Traces.IDS : Collections.nCopies(Traces.IDS.size(), TraceId.getInvalid());
    }

    private static ThreadFirstExecutor plainPool() {
        return ThreadFirstExecutor.builder("api").build();
    }

    private static ThreadFirstExecutor decoratedPool() {
        ThreadFirstExecutor pool = ThreadFirstExecutor.builder("api")
                .taskDecorator(task -> Context.current().wrap(task))
                .build();
        return pool;
    }

    /** One thread runs everything, so that context left behind on it would show. */
    private static List<String> seenBy(ThreadFirstExecutor pool, Way way) {
        try (pool) {
            pool.reconfigure(limits -> limits.minThreads(1).maxThreads(1));
            return Traces.IDS.stream()
                    .map(id -> {
                        Probe probe = new Probe();
                        Span span = Span.wrap(
                                SpanContext.create(id, SPAN_ID, TraceFlags.getSampled(), TraceState.getDefault()));
                        Context.root()
                                .with(span)
                                .wrap(() -> offer(pool, way, probe))
                                .run();
                        return probe.seen.join();
                    })
                    .toList();
        }
    }

    private static void offer(ThreadFirstExecutor pool, Way way, Probe probe) {
        switch (way) {
            case EXECUTE -> pool.execute(probe);
            case SUBMIT -> assertThat(pool.submit(probe)).isNotCancelled();
            case FORCE -> pool.force(probe);
            case ADMIT -> pool.admit(probe);
        }
    }

    /** Uses one connection, and sends {@code batch} requests before it reads their answers. */
    private static List<String> seenBy(ThreadFirstExecutor pool, Stack stack, int batch) throws Exception {
        pool.reconfigure(limits -> limits.minThreads(1).maxThreads(1));
        ServerUnderTest server = ServerUnderTest.create(
                stack,
                new ServerUnderTest.Setup(
                        pool, (target, body) -> Traces.current().getBytes(US_ASCII)));
        server.start();
        try (RawHttp1 client = new RawHttp1(server.port())) {
            List<String> seen = new ArrayList<>();
            while (seen.size() < Traces.IDS.size()) {
                client.send(Traces.IDS.subList(seen.size(), seen.size() + batch).stream()
                        .map(id -> head("GET", "/", "traceparent: 00-" + id + "-" + SPAN_ID + "-01"))
                        .collect(Collectors.joining()));
                for (int i = 0; i < batch; i++) {
                    seen.add(client.expect(200).body());
                }
            }
            return seen;
        } finally {
            server.stop();
            pool.close();
        }
    }

    private static final class Probe implements Sheddable {
        final CompletableFuture<String> seen = new CompletableFuture<>();

        @Override
        public void run() {
            seen.complete(Traces.current());
        }

        @Override
        public void shed(ShedReason reason) {
            seen.complete("shed: " + reason);
        }
    }
}
