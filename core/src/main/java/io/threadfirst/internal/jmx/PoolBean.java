package io.threadfirst.internal.jmx;

import io.threadfirst.PoolMXBean;
import io.threadfirst.PoolStats;
import io.threadfirst.RouteStats;
import io.threadfirst.ShedReason;
import io.threadfirst.Timings;
import io.threadfirst.internal.observe.Log;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.settings.SettingsDraft;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.management.InstanceAlreadyExistsException;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.ObjectName;

/** A pool's registration with the platform MBean server. */
public final class PoolBean implements PoolMXBean {
    private final String pool;
    private final Supplier<PoolStats> stats;
    private final LiveSettings settings;
    private final Consumer<Consumer<SettingsDraft>> reconfigure;
    private final Log log;

    public PoolBean(
            String pool,
            Supplier<PoolStats> stats,
            LiveSettings settings,
            Consumer<Consumer<SettingsDraft>> reconfigure,
            Log log) {
        this.pool = pool;
        this.stats = stats;
        this.settings = settings;
        this.reconfigure = reconfigure;
        this.log = log;
    }

    private ObjectName objectName() throws JMException {
        return new ObjectName("io.threadfirst:type=Pool,name=" + ObjectName.quote(pool));
    }

    public PoolBean register() {
        try {
            ManagementFactory.getPlatformMBeanServer().registerMBean(this, objectName());
            return this;
        } catch (InstanceAlreadyExistsException taken) {
            throw new IllegalArgumentException(
                    pool + ": jmx (true) needs a name that no other live pool has registered", taken);
        } catch (JMException failure) {
            throw new IllegalStateException(pool + ": could not register the MXBean", failure);
        }
    }

    public void unregister() {
        try {
            ManagementFactory.getPlatformMBeanServer().unregisterMBean(objectName());
        } catch (InstanceNotFoundException alreadyGone) {
            // A container may unregister its application's beans first.
        } catch (JMException failure) {
            log.error("could not unregister the MXBean", failure);
        }
    }

    private PoolStats stats() {
        return stats.get();
    }

    @Override
    public int getThreads() {
        return stats().threads();
    }

    @Override
    public int getBusy() {
        return stats().busy();
    }

    @Override
    public int getIdle() {
        return stats().idle();
    }

    @Override
    public int getPeakThreads() {
        return stats().peakThreads();
    }

    @Override
    public int getBacklog() {
        return stats().backlog();
    }

    @Override
    public long getChannelBacklog() {
        return stats().channelBacklog();
    }

    @Override
    public long getPausedChannels() {
        return stats().pausedChannels();
    }

    @Override
    public long getBufferedBytes() {
        return stats().bufferedBytes();
    }

    @Override
    public long getClientTimeouts() {
        return stats().clientTimeouts();
    }

    @Override
    public int getSideBusy() {
        return stats().sideBusy();
    }

    @Override
    public int getSideBacklog() {
        return stats().sideBacklog();
    }

    @Override
    public long getCompleted() {
        return stats().completed();
    }

    @Override
    public long getFailed() {
        return stats().failed();
    }

    @Override
    public long getRejected() {
        return stats().rejected();
    }

    @Override
    public long getShed() {
        return stats().shed();
    }

    @Override
    public Map<String, Long> getShedByReason() {
        PoolStats snapshot = stats();
        Map<String, Long> counts = new TreeMap<>();
        for (ShedReason reason : ShedReason.values()) {
            counts.put(reason.name(), snapshot.shed(reason));
        }
        return counts;
    }

    @Override
    public int getLimit() {
        return stats().limit();
    }

    @Override
    public List<RouteStats> getRoutes() {
        return stats().routes();
    }

    @Override
    public Map<String, Double> getQueueWaitMillis() {
        return millis(stats().queueWait());
    }

    @Override
    public Map<String, Double> getRunTimeMillis() {
        return millis(stats().runTime());
    }

    private static Map<String, Double> millis(Timings timings) {
        Map<String, Double> millis = new TreeMap<>();
        Map.of("p50", timings.p50(), "p90", timings.p90(), "p99", timings.p99(), "max", timings.max())
                .forEach((key, time) -> millis.put(key, time.toNanos() / 1e6));
        return millis;
    }

    @Override
    public int getMinThreads() {
        return settings.get().minThreads();
    }

    @Override
    public void setMinThreads(int minThreads) {
        reconfigure.accept(draft -> draft.minThreads(minThreads));
    }

    @Override
    public int getMaxThreads() {
        return settings.get().maxThreads();
    }

    @Override
    public void setMaxThreads(int maxThreads) {
        reconfigure.accept(draft -> draft.maxThreads(maxThreads));
    }

    @Override
    public int getQueueCapacity() {
        return settings.get().queueCapacity();
    }

    @Override
    public void setQueueCapacity(int queueCapacity) {
        reconfigure.accept(draft -> draft.queueCapacity(queueCapacity));
    }

    @Override
    public long getKeepAliveMillis() {
        return TimeUnit.NANOSECONDS.toMillis(settings.get().keepAliveNanos());
    }

    @Override
    public void setKeepAliveMillis(long millis) {
        reconfigure.accept(draft -> draft.keepAlive(Duration.ofMillis(millis)));
    }

    @Override
    public long getMaxQueueWaitMillis() {
        return TimeUnit.NANOSECONDS.toMillis(settings.get().maxQueueWaitNanos());
    }

    @Override
    public void setMaxQueueWaitMillis(long millis) {
        reconfigure.accept(draft -> draft.maxQueueWait(Duration.ofMillis(millis)));
    }

    @Override
    public long getMaxBufferedBytes() {
        return settings.get().byteBudget();
    }

    @Override
    public void setMaxBufferedBytes(long bytes) {
        reconfigure.accept(draft -> draft.maxBufferedBytes(bytes));
    }

    @Override
    public boolean isStrictFifo() {
        return settings.get().strictFifo();
    }

    @Override
    public void setStrictFifo(boolean strictFifo) {
        reconfigure.accept(draft -> draft.strictFifo(strictFifo));
    }

    @Override
    public boolean isAdaptive() {
        return settings.get().adaptive();
    }

    @Override
    public void setAdaptive(boolean adaptive) {
        reconfigure.accept(draft -> draft.adaptive(adaptive));
    }
}
