package io.threadfirst.jetty;

import static io.threadfirst.waiting.Eventually.resultOf;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jetty.JettyServerThreadPoolMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.threadfirst.kit.RawHttp1;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.eclipse.jetty.jmx.MBeanContainer;
import org.eclipse.jetty.server.LowResourceMonitor;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Jetty's and Micrometer's tools show is about requests, not about acceptors and selectors. */
class MonitoringTest extends JettyFixture {
    private final MeterRegistry registry = new SimpleMeterRegistry();

    private List<Integer> gauges(String... names) {
        return Stream.of(names)
                .map(name -> (int) registry.get("jetty.threads." + name).gauge().value())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void micrometersGaugesCountRequests(boolean gated) throws Exception {
        pool = limits(2, 5).minThreads(1).build();
        start(gated ? ThreadFirstJetty.server(pool, app()) : withoutGate(app()));
        closeLater(new JettyServerThreadPoolMetrics(server.getThreadPool(), Tags.empty()))
                .bindTo(registry);
        assertThat(gauges("config.min", "config.max", "current", "busy")).containsExactly(1, 2, 0, 0);

        hold(5);
        assertThat(gauges("current", "busy", "idle", "jobs")).containsExactly(2, 2, 0, 3);

        release();
        awaitIdle();
        assertThat(gauges("current", "busy", "idle", "jobs")).containsExactly(2, 0, 2, 0);
    }

    @Test
    void theLowResourceMonitorFollowsTheHandlers() throws Exception {
        server = ThreadFirstJetty.server(pool(2, 5), app());
        LowResourceMonitor monitor = new LowResourceMonitor(server);
        monitor.setMonitorThreads(true);
        monitor.setPeriod(5);
        server.addBean(monitor);
        start(server);

        hold(1);
        assertThat(server.getThreadPool().isLowOnThreads()).isFalse();
        hold(1);
        until(monitor::isLowOnResources);

        release();
        until(() -> !monitor.isLowOnResources());
    }

    @Test
    void aDumpShowsThePoolTheLanesAndTheBusyThreads() throws Exception {
        serve(1, 5, app());
        hold(2);

        assertThat(server.dump())
                .contains("ThreadFirstThreadPool[api]", pool.toString(), "api-jetty-io,", "api-jetty-side,")
                .contains("non-blocking")
                .containsPattern("api-1 \\w+ tid=")
                .doesNotContain("awaitRelease");

        ((QueuedThreadPool) server.getThreadPool()).setDetailedDump(true);
        assertThat(server.dump()).contains("awaitRelease");
    }

    @Test
    @SuppressWarnings("deprecation") // JDK 17 lacks Thread.threadId
    void jettysMBeanReadsAndChangesThePool() throws Exception {
        CompletableFuture<Thread> worker = new CompletableFuture<>();
        server = ThreadFirstJetty.server(pool(1, 5), handler((request, response, callback) -> {
            worker.complete(Thread.currentThread());
            try {
                awaitRelease();
            } catch (InterruptedException e) {
                response.setStatus(410);
            }
            callback.succeeded();
        }));
        MBeanServer beans = MBeanServerFactory.newMBeanServer();
        MBeanContainer container = new MBeanContainer(beans);
        server.addBean(container);
        start(server);
        RawHttp1 first = hold(3).get(0);
        ObjectName name = container.findMBean(server.getThreadPool());
        Object[] id = {resultOf(worker).getId()};
        String[] signature = {"long"};

        assertThat(name.toString()).startsWith("io.threadfirst.jetty:").contains("type=threadfirstthreadpool");
        assertThat(beans.getAttribute(name, "busyThreads")).isEqualTo(1);
        assertThat(beans.getAttribute(name, "queueSize")).isEqualTo(2);
        assertThat(beans.getAttribute(name, "utilizationRate")).isEqualTo(1.0);
        assertThat(beans.getAttribute(name, "maxAvailableThreads")).isEqualTo(1);
        assertThat(beans.getAttribute(name, "leasedThreads")).isEqualTo(2);
        assertThat((String) beans.invoke(name, "dumpThread", id, signature)).contains("awaitRelease");

        beans.setAttribute(name, new Attribute("maxThreads", 3));
        until(() -> held.get() == 3);

        assertThat(beans.invoke(name, "interruptThread", id, signature)).isEqualTo(true);
        first.expect(410);
    }
}
