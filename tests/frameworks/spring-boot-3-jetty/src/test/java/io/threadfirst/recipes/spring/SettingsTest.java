package io.threadfirst.recipes.spring;

import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.GateOptions;
import io.threadfirst.PoolBuilder;
import io.threadfirst.PoolStats;
import io.threadfirst.RouteStats;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.spring.ThreadFirstCustomizer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SettingsTest extends ShopFixture {
    private static final String[] BOOTS = {
        "server.jetty.threads.max=33",
        "server.jetty.threads.min=3",
        "server.jetty.threads.idle-timeout=7s",
        "server.jetty.threads.max-queue-capacity=44",
        "server.undertow.threads.worker=55",
        "server.undertow.threads.io=3"
    };

    private static String[] bootsAnd(String... ours) {
        return Stream.concat(Stream.of(BOOTS), Stream.of(ours)).toArray(String[]::new);
    }

    @Test
    void theServersOwnThreadPropertiesKeepTheirMeaning() {
        start(BOOTS);

        PoolStats stats = pool.stats();
        assertThat(List.of(stats.maxThreads(), stats.minThreads(), stats.queueCapacity()))
                .isEqualTo(Shop.ON_JETTY ? List.of(33, 3, 44) : List.of(55, 10, 10_000));
        assertThat(pool.getKeepAliveTime(TimeUnit.SECONDS)).isEqualTo(Shop.ON_JETTY ? 7 : 60);
        assertThat(threadsNamed("XNIO-web-\\d+ I/O-\\d+")).hasSize(Shop.ON_JETTY ? 0 : 3);
    }

    @Test
    void oursGoBeforeThem() {
        start(bootsAnd(
                "threadfirst.name=shop",
                "threadfirst.max-threads=2",
                "threadfirst.queue-capacity=0",
                "threadfirst.keep-alive=9s",
                "threadfirst.max-queue-wait=3s",
                "threadfirst.max-buffered-bytes=2MB",
                "threadfirst.adaptive=off",
                "threadfirst.strict-fifo=true",
                "threadfirst.virtual-threads=false",
                "spring.threads.virtual.enabled=true"));

        PoolStats stats = pool.stats();
        assertThat(List.of(stats.maxThreads(), stats.minThreads(), stats.queueCapacity()))
                .containsExactly(2, 2, 0);
        assertThat(stats.maxBufferedBytes()).isEqualTo(2 << 20);
        assertThat(pool.getKeepAliveTime(TimeUnit.SECONDS)).isEqualTo(9);
        assertThat(pool.getMaxQueueWait()).hasSeconds(3);
        assertThat(pool.isAdaptive()).isFalse();
        assertThat(pool.isStrictFifo()).isTrue();
        assertThat(get("/orders/1").body()).startsWith("Thread[").contains("shop-");
    }

    @Tag("virtual-threads")
    @Test
    void virtualThreadsServeWhereTheJdkHasThemAndAreStillLimited() {
        start(bootsAnd("spring.threads.virtual.enabled=true"));
        boolean virtual = Runtime.version().feature() >= 21;

        assertThat(get("/orders/1").body())
                .startsWith(virtual ? "VirtualThread[" : "Thread[")
                .contains("web-");
        assertThat(pool.getMaximumPoolSize()).isEqualTo(Shop.ON_JETTY ? 33 : virtual ? 10_000 : 55);
        fill();
        assertThat(status("/orders/1")).isEqualTo(503);
    }

    @Test
    void pathsAreWrittenAsInAController() throws IOException {
        start(
                "server.servlet.context-path=/shop",
                "threadfirst.exempt-paths=/orders/7, /internal/**",
                "threadfirst.routes[0].path=/orders/{id}",
                "threadfirst.routes[1].path=/shop/slow",
                "threadfirst.routes[1].max-concurrent=1",
                "threadfirst.routes[1].max-queue-wait=2s",
                "threadfirst.max-queue-wait=5m",
                "threadfirst.shed-response.status=429",
                "threadfirst.shed-response.retry-after=5",
                "threadfirst.shed-response.body=busy",
                "threadfirst.shed-response.headers.X-Reason=load");
        assertThat(status("/shop/orders/1")).isEqualTo(200);
        assertThat(pool.stats().routes()).extracting(RouteStats::name).contains("/shop/orders/*");
        RawHttp1 first = connect().get("/shop/slow");
        until(() -> backend.calls() == 1);

        awaitSubmitted(1);
        RawHttp1 waiting = admit("/shop/slow");
        advanceUntilExpired(1);
        RawHttp1.Reply second = waiting.reply();
        assertThat(second.status()).isEqualTo(429);
        assertThat(second.body()).isEqualTo("busy");
        assertThat(second.headers()).containsEntry("Retry-After", "5").containsEntry("X-Reason", "load");

        backend.release();
        first.expect(200);
        fill();
        assertThat(status("/shop/orders/7")).isEqualTo(200);
        assertThat(status("/shop/internal/a/b")).isEqualTo(404);
        assertThat(status("/shop/orders/8")).isEqualTo(429);
    }

    static class Customized implements ThreadFirstCustomizer {
        @Override
        public void customize(PoolBuilder pool) {
            pool.maxThreads(17);
        }

        @Override
        public GateOptions customize(GateOptions options) {
            return options.withExemptPaths("/orders/7");
        }
    }

    @Test
    void aCustomizerHasTheLastWord() {
        start(List.of(Customized.class), "threadfirst.max-threads=99", "spring.main.lazy-initialization=true");

        assertThat(pool.getMaximumPoolSize()).isEqualTo(17);
        fill();
        assertThat(status("/orders/7")).isEqualTo(200);
        assertThat(status("/orders/8")).isEqualTo(503);
    }

    @Test
    void disabledItLeavesTheServerAsItWas() {
        context = closeLater(Shop.run(backend, List.of(), "threadfirst.enabled=off"));

        assertThat(get("/orders/1").body()).containsPattern("qtp|XNIO-\\d+ task");
        assertThat(context.getBeanNamesForType(ThreadFirstExecutor.class)).isEmpty();
    }
}
