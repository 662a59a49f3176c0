package io.threadfirst.grpc;

import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.UNAVAILABLE;
import static io.grpc.Status.Code.UNIMPLEMENTED;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.grpc.MethodDescriptor;
import io.grpc.stub.StreamObserver;
import io.threadfirst.GateOptions;
import io.threadfirst.Priority;
import io.threadfirst.RequestGate;
import io.threadfirst.RouteStats;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesTest extends GrpcFixture {
    private static final String SERVICE = "/" + Echo.NAME;

    @Test
    void withNothingConfiguredAStalledMethodLeavesThreadsForOneInSteadyUse() throws Exception {
        pool = limits(12, 20).strictFifo(false).build();
        start(Transport.SHADED_NETTY.server());
        // Steady use takes three seconds with calls in them.
        for (int sent = 0; sent < 320; sent++) {
            assertThat(call(Echo.FAST, "").end()).isEqualTo(OK);
            awaitIdle();
            clock.advanceMillis(10);
        }

        List<Replies> stalled = Stream.generate(() -> call("stalled")).limit(12).toList();
        awaitSubmitted(12);

        assertThat(call(Echo.FAST, "").end()).isEqualTo(OK);
        assertThat(echo.started).hasSizeLessThan(12);
        assertThat(pool.stats().routes())
                .extracting(RouteStats::name)
                .containsOnly(SERVICE + "/Slow", SERVICE + "/Fast");
        echo.backend.release(12);
        assertThat(stalled).extracting(Replies::end).containsOnly(OK);
    }

    @Test
    void streamsThatStallLeaveThreadsForOtherMethodsAndNoMoreAreOpened() throws Exception {
        pool(4, 20);
        start(Transport.SHADED_NETTY.server());
        List<Replies> streams = Stream.generate(Replies::new).limit(6).toList();
        List<StreamObserver<String>> requests = streams.stream().map(this::chat).toList();

        requests.forEach(stream -> stream.onNext("stall"));
        awaitChannelBacklog(3);

        assertThat(call(Echo.FAST, "").end()).isEqualTo(OK);
        // Events count as backed up once the oldest has waited for a second.
        clock.advanceMillis(1_000);
        assertThat(call(Echo.CHAT, "another").end()).isEqualTo(UNAVAILABLE);
        assertThat(echo.started).hasSize(3);
        echo.backend.release(6);
        requests.forEach(StreamObserver::onCompleted);
        assertThat(streams).extracting(Replies::end).containsOnly(OK);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {SERVICE + "/Slow", SERVICE + "/Slow/*", SERVICE + "/*", "/*/Slow", "/*/Slow/*", "/*/*", "/*"})
    void aRuleCoversAMethod(String pattern) throws IOException {
        pool(4, 20);
        start(Transport.IN_PROCESS.server(), GateOptions.defaults().withRoute(pattern, rule -> rule.maxConcurrent(2)));

        occupy(2);
        enqueue("third");

        assertThat(pool.stats().routes()).containsExactly(new RouteStats(pattern, 2, 1, 0));
    }

    @Test
    void aMethodThatNoRuleCoversKeepsItsOwnRoute() throws IOException {
        GateOptions options = GateOptions.defaults()
                .withRoute("/shop.Reports/*", route -> route.maxConcurrent(20))
                .withRoute("/shop.Orders/Checkout", route -> route.priority(Priority.HIGH))
                .withTenantHeader("x-tenant");
        pool(4, 20);
        start(Transport.IN_PROCESS.server(), options);

        occupy(1);

        assertThat(pool.stats().routes()).containsExactly(new RouteStats(SERVICE + "/Slow", 1, 0, 0));
    }

    @Test
    void aFreeThreadGoesToTheTenantThatHoldsTheFewest() throws IOException {
        pool = limits(2, 20).strictFifo(false).adaptive(false).build();
        start(Transport.SHADED_NETTY.server(), GateOptions.defaults().withTenantHeader("X-Tenant"));
        sendHeader("x-tenant", "greedy");
        occupy(2);
        enqueue("greedy");
        sendHeader("x-tenant", "modest");
        enqueue("modest");
        sendHeader("x-tenant", "greedy");
        enqueue("greedy");

        echo.backend.release();

        awaitCount("started calls", echo.started::size, 3);
        assertThat(echo.started).endsWith("modest");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tenant-bin", "tenant!"})
    void aTenantHeaderThatMetadataCannotHoldFailsTheInstall(String name) {
        pool(1, 1);
        GateOptions options = GateOptions.defaults().withTenantHeader(name);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> ThreadFirstGrpc.install(pool, Transport.IN_PROCESS.server(), options))
                .withMessage("api: tenant header (\"%s\") is not a key of text metadata", name);
    }

    @Test
    void unknownMethodsNeverReachThePool() throws IOException {
        pool(1, 1);
        start(Transport.SHADED_NETTY.server());

        assertThat(IntStream.range(0, 200).mapToObj(i -> call(unary("Scan/Name" + i), "")))
                .extracting(Replies::end)
                .containsOnly(UNIMPLEMENTED);

        assertThat(pool.stats().routes()).isEmpty();
        assertThat(pool.stats().completed()).isZero();
    }

    private static MethodDescriptor<String, String> unary(String name) {
        return Echo.method(name, MethodDescriptor.MethodType.UNARY);
    }

    @Test
    void aFallbackRegistryThatTakesAnyNameFillsOnlySoManyRoutes() {
        pool(1, 1);
        RequestGate shared = new RequestGate(pool, GateOptions.defaults());
        MethodRoutes routes = new MethodRoutes(pool, GateOptions.defaults(), shared);
        MethodRoutes.Route first = routes.of("Known/Method");

        assertThat(IntStream.range(0, 2 * MethodRoutes.MOST).mapToObj(i -> routes.of("Scan/Name" + i)))
                .filteredOn(route -> route.gate() != shared)
                .hasSize(MethodRoutes.MOST - 1);
        assertThat(routes.of("Known/Method")).isSameAs(first);
    }
}
