package io.threadfirst.recipes.spring;

import static io.threadfirst.waiting.Eventually.inBackground;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.threadfirst.kit.RawHttp1;
import io.threadfirst.recipes.Backend;
import io.threadfirst.recipes.Leftovers;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.springframework.context.event.ContextClosedEvent;

class LifecycleTest extends ShopFixture {
    private static List<String> poolsInJmx() throws Exception {
        return ManagementFactory.getPlatformMBeanServer().queryNames(new ObjectName("io.threadfirst:*"), null).stream()
                .map(name -> ObjectName.unquote(name.getKeyProperty("name")))
                .toList();
    }

    @Test
    void twoContextsLiveSideBySideWithJmx() throws Exception {
        String[] jmx = {"spring.jmx.enabled=true", "spring.jmx.unique-names=true"};
        var earlier = closeLater(Shop.run(backend, List.of(), jmx));
        start(jmx);
        assertThat(poolsInJmx()).containsExactlyInAnyOrder("web", "web-2");

        earlier.close();

        assertThat(poolsInJmx()).containsExactly("web-2");
        assertThat(status("/orders/1")).isEqualTo(200);
    }

    @Test
    void aContextThatIsStoppedAndStartedAgainIsStillProtected() {
        // Boot never reopens Undertow's graceful handler.
        start("server.shutdown=" + (Shop.ON_JETTY ? "graceful" : "immediate"));

        clock.advanceDuring(context::stop);
        context.start();

        assertThat(get("/orders/1").body()).contains("web-");
        fill();
        assertThat(status("/orders/1")).isEqualTo(503);
        assertThat(status("/actuator/health/liveness")).isEqualTo(200);
    }

    @Test
    void aStartThatFailsLeavesNothingRunning() throws IOException {
        Leftovers leftovers = new Leftovers();
        ServerSocket taken = closeLater(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));

        assertThatThrownBy(() -> start("server.port=" + taken.getLocalPort(), "logging.level.root=off"))
                .hasStackTraceContaining("already in use");
        leftovers.assertNone();
    }

    @Test
    void closingLetsRunningRequestsFinish() throws IOException {
        start();
        RawHttp1 running = connect().get("/slow");
        until(() -> backend.calls() == 1);
        RawHttp1 probe = connect();

        Future<Void> closed = inBackground(context::close);
        until(() -> {
            try {
                return probe.get("/orders/1").reply().status() == 503;
            } catch (IOException hungUp) {
                return true;
            }
        });
        backend.release();

        running.expect(200);
        clock.advanceUntilDone(closed);
        assertThat(pool.isTerminated()).isTrue();
    }

    /** Serves with a full pool until it is told to end. */
    static final class FullShop {
        public static void main(String[] args) {
            var context =
                    Shop.run(new Backend(), List.of(), "threadfirst.max-threads=1", "threadfirst.queue-capacity=0");
            var closing = new CompletableFuture<Void>();
            context.addApplicationListener(event -> {
                if (event instanceof ContextClosedEvent) {
                    closing.complete(null);
                }
            });
            Shop.poolOf(context).force(closing::join);
            ForkedShop.announce(context);
        }
    }

    @Test
    void shedsThatAreLoggedAsTheJvmExitsReachTheApplicationsLog() throws Exception {
        ForkedShop shop = closeLater(new ForkedShop(FullShop.class));
        try (RawHttp1 client = shop.connect()) {
            client.get("/orders/1").expect(503);
            shop.linesUpTo("web: shed 1 request");
            // The next line is not due for ten seconds.
            client.get("/orders/1").expect(503);
        }

        assertThat(shop.terminate()).anyMatch(line -> line.matches(".*WARN.*io.threadfirst.*web: shed 1 request.*"));
    }
}
