package io.threadfirst;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.management.ManagementFactory;
import java.util.List;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

class JmxTest extends PoolTestBase {
    private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();

    private static ObjectName nameOf(ThreadFirstExecutor pool) throws JMException {
        return new ObjectName("io.threadfirst:type=Pool,name=" + ObjectName.quote(pool.getName()));
    }

    private PoolMXBean beanOf(ThreadFirstExecutor pool) throws JMException {
        return JMX.newMXBeanProxy(server, nameOf(pool), PoolMXBean.class);
    }

    @Test
    void theBeanExistsOnRequestAndUntilTermination() throws JMException {
        assertThat(server.isRegistered(nameOf(pool(0, 1, 0)))).isFalse();

        var pool = pool(builder(0, 1, 0).jmx(true));
        assertThat(server.isRegistered(nameOf(pool))).isTrue();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder(0, 1, 0).jmx(true).build())
                .withMessageStartingWith("test: jmx (true) needs a name");

        pool.close();
        assertThat(server.isRegistered(nameOf(pool))).isFalse();
    }

    @Test
    void aNameWithJmxSyntaxStaysText() throws JMException {
        var pool = pool(ThreadFirstExecutor.builder("a,type=b:\"*?").jmx(true));

        assertThat(beanOf(pool).getMaxThreads()).isEqualTo(200);
    }

    @Test
    void showsTheFigures() throws JMException {
        var pool = pool(builder(0, 2, 1).jmx(true));
        runOne(pool);
        executeBlocking(pool, 3);
        pool.admit(quick());
        RequestGate gate = new RequestGate(pool, GateOptions.defaults());
        gate.holdBytes().add(70);
        var lane = pool(0, 3, 10);
        gate.setSideLane(lane);
        executeBlocking(lane, 7);

        PoolMXBean bean = beanOf(pool);

        assertThat(List.of(bean.getThreads(), bean.getBusy(), bean.getIdle(), bean.getPeakThreads(), bean.getBacklog()))
                .containsExactly(2, 2, 0, 2, 1);
        assertThat(List.of(bean.getCompleted(), bean.getFailed(), bean.getRejected(), bean.getShed()))
                .containsExactly(1L, 0L, 0L, 1L);
        assertThat(bean.getShedByReason()).containsEntry("QUEUE_FULL", 1L).containsEntry("EXPIRED", 0L);
        assertThat(List.of(bean.getBufferedBytes(), bean.getClientTimeouts())).containsExactly(70L, 0L);
        assertThat(List.of(bean.getSideBusy(), bean.getSideBacklog())).containsExactly(3, 4);
        assertThat(bean.getLimit()).isEqualTo(2);
        assertThat(bean.getRoutes()).containsExactly(new RouteStats("other", 0, 0, 1));
        assertThat(bean.getQueueWaitMillis()).containsOnlyKeys("p50", "p90", "p99", "max");
        assertThat(bean.getRunTimeMillis().get("max")).isPositive();
    }

    @Test
    void changesTheLimits() throws JMException {
        var pool = pool(builder(0, 1, 1).jmx(true));
        List<Task> tasks = executeBlocking(pool, 2);
        PoolMXBean bean = beanOf(pool);

        bean.setMaxThreads(4);
        bean.setMinThreads(3);
        bean.setQueueCapacity(5);
        bean.setKeepAliveMillis(600);
        bean.setMaxQueueWaitMillis(700);
        bean.setMaxBufferedBytes(800_000);
        bean.setStrictFifo(true);
        assertThat(bean.isAdaptive()).isTrue();
        bean.setAdaptive(false);

        tasks.forEach(Task::awaitStart);
        assertThat(List.of(bean.getMinThreads(), bean.getMaxThreads(), bean.getQueueCapacity()))
                .containsExactly(3, 4, 5);
        assertThat(bean.getKeepAliveMillis()).isEqualTo(600).isEqualTo(pool.getKeepAliveTime(MILLISECONDS));
        assertThat(bean.getMaxQueueWaitMillis()).isEqualTo(700);
        assertThat(bean.getMaxBufferedBytes()).isEqualTo(800_000);
        assertThat(bean.isStrictFifo()).isTrue();
        assertThat(bean.isAdaptive()).isEqualTo(pool.isAdaptive()).isFalse();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bean.setMaxThreads(2))
                .withMessage("test: minThreads (3) exceeds maxThreads (2)");
    }
}
