package io.threadfirst;

import java.util.List;
import java.util.Map;

/**
 * A pool's figures and live limits in JMX. {@link PoolStats} and {@link PoolBuilder} describe each one.
 *
 * @see PoolBuilder#jmx
 */
public interface PoolMXBean {

    /** Returns {@link PoolStats#threads}. */
    int getThreads();

    /** Returns {@link PoolStats#busy}. */
    int getBusy();

    /** Returns {@link PoolStats#idle}. */
    int getIdle();

    /** Returns {@link PoolStats#peakThreads}. */
    int getPeakThreads();

    /** Returns {@link PoolStats#backlog}. */
    int getBacklog();

    /** Returns {@link PoolStats#channelBacklog}. */
    long getChannelBacklog();

    /** Returns {@link PoolStats#pausedChannels}. */
    long getPausedChannels();

    /** Returns {@link PoolStats#bufferedBytes}. */
    long getBufferedBytes();

    /** Returns {@link PoolStats#clientTimeouts}. */
    long getClientTimeouts();

    /** Returns {@link PoolStats#sideBusy}. */
    int getSideBusy();

    /** Returns {@link PoolStats#sideBacklog}. */
    int getSideBacklog();

    /** Returns {@link PoolStats#completed}. */
    long getCompleted();

    /** Returns {@link PoolStats#failed}. */
    long getFailed();

    /** Returns {@link PoolStats#rejected}. */
    long getRejected();

    /** Returns {@link PoolStats#shed()}. */
    long getShed();

    /** Returns the shed counts by the name of their {@link ShedReason}. */
    Map<String, Long> getShedByReason();

    /** Returns {@link PoolStats#limit}. */
    int getLimit();

    /** Returns {@link PoolStats#routes}. */
    List<RouteStats> getRoutes();

    /** Returns the recent queue waits in milliseconds, by {@code p50}, {@code p90}, {@code p99} and {@code max}. */
    Map<String, Double> getQueueWaitMillis();

    /** Returns the recent run times, in the same form. */
    Map<String, Double> getRunTimeMillis();

    /** Returns {@code minThreads}. */
    int getMinThreads();

    /** Changes {@code minThreads}. */
    void setMinThreads(int minThreads);

    /** Returns {@code maxThreads}. */
    int getMaxThreads();

    /** Changes {@code maxThreads}. */
    void setMaxThreads(int maxThreads);

    /** Returns {@code queueCapacity}. */
    int getQueueCapacity();

    /** Changes {@code queueCapacity}. */
    void setQueueCapacity(int queueCapacity);

    /** Returns {@code keepAlive}. */
    long getKeepAliveMillis();

    /** Changes {@code keepAlive}. */
    void setKeepAliveMillis(long millis);

    /** Returns {@code maxQueueWait}. */
    long getMaxQueueWaitMillis();

    /** Changes {@code maxQueueWait}. */
    void setMaxQueueWaitMillis(long millis);

    /** Returns {@link PoolStats#maxBufferedBytes}. */
    long getMaxBufferedBytes();

    /** Changes {@code maxBufferedBytes}. */
    void setMaxBufferedBytes(long bytes);

    /** Returns {@code strictFifo}. */
    boolean isStrictFifo();

    /** Changes {@code strictFifo}. */
    void setStrictFifo(boolean strictFifo);

    /** Returns {@code adaptive}. */
    boolean isAdaptive();

    /** Changes {@code adaptive}. */
    void setAdaptive(boolean adaptive);
}
