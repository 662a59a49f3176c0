package io.threadfirst;

import io.threadfirst.internal.observe.Holdings;
import io.threadfirst.internal.observe.Snapshot;
import java.util.List;

/**
 * An immutable snapshot of a pool. {@link #threads}, {@link #busy}, {@link #idle}, {@link #backlog} and {@link
 * #completed} are read at one instant and agree with each other. Exempt requests run beside the pool and are counted
 * only when they are shed or fail.
 */
public final class PoolStats {
    private final Snapshot snapshot;
    private final Holdings holdings;

    PoolStats(Snapshot snapshot, Holdings holdings) {
        this.holdings = holdings;
        this.snapshot = snapshot;
    }

    /** Returns the pool's name. */
    public String name() {
        return snapshot.name();
    }

    /** Returns the number of threads. One counts from the moment that a task calls for it. */
    public int threads() {
        return snapshot.counts().threads();
    }

    /** Returns the number of threads that are running a task or are on their way to one. */
    public int busy() {
        return snapshot.counts().busy();
    }

    /** Returns the number of threads that are not busy. */
    public int idle() {
        return snapshot.counts().idle();
    }

    /** Returns the most threads that the pool has had at once. */
    public int peakThreads() {
        return snapshot.peakThreads();
    }

    /** Returns the current {@code minThreads} setting. */
    public int minThreads() {
        return snapshot.settings().minThreads();
    }

    /** Returns the current {@code maxThreads} setting. */
    public int maxThreads() {
        return snapshot.settings().maxThreads();
    }

    /**
     * Returns the number of tasks and requests that are waiting for a thread, or behind a limit. Forced tasks can take
     * it past the capacity.
     */
    public int backlog() {
        return snapshot.counts().backlog();
    }

    /** Returns the current {@code queueCapacity} setting. */
    public int queueCapacity() {
        return snapshot.settings().queueCapacity();
    }

    /** Returns the number of tasks and requests that a worker has finished with, the failed ones too. */
    public long completed() {
        return snapshot.counts().completed();
    }

    /**
     * Returns the number of tasks and handlers that threw, also into a future from {@code submit}, or whose hook threw.
     *
     * <p>On Jetty, a servlet or a handler inside a context counts if it throws before its response is committed. On
     * Undertow, a servlet's failure is told by the container's error response. That misses one that throws after
     * committing its response or asynchronously, and counts an HTML page that a servlet sends with {@code
     * setStatus(500)}.
     */
    public long failed() {
        return snapshot.failed();
    }

    /** Returns the number of tasks that went to the rejection policy, or that {@code force} refused. */
    public long rejected() {
        return snapshot.rejected();
    }

    /** Returns the number of requests that were shed. */
    public long shed() {
        return snapshot.shed().values().stream().mapToLong(Long::longValue).sum();
    }

    /** Returns the number of requests that were shed for one reason. */
    public long shed(ShedReason reason) {
        return snapshot.shed().getOrDefault(reason, 0L);
    }

    /**
     * Returns how many requests the pool has learned to run at once for the routes that share a bottleneck, or {@link
     * #maxThreads} while it has no such limit.
     */
    public int limit() {
        return snapshot.traffic().limit();
    }

    /**
     * Returns the routes that are in use, at most 128, each with a name of its own. One that has been idle may leave the
     * list, and counts from zero if it returns.
     */
    public List<RouteStats> routes() {
        return List.copyOf(snapshot.traffic().routes());
    }

    /** Returns the bytes that are held or reserved for waiting and running requests. */
    public long bufferedBytes() {
        return holdings.bufferedBytes();
    }

    /** Returns the current {@code maxBufferedBytes} setting, or what its default comes to. */
    public long maxBufferedBytes() {
        return snapshot.settings().byteBudget();
    }

    /** Returns the number of requests whose client was cut off for keeping a read or write waiting. */
    public long clientTimeouts() {
        return snapshot.clientsCut();
    }

    /**
     * Returns how many asynchronous continuations and WebSocket messages are running beside the pool, as they do on
     * Jetty. Where the pool runs them, they count in {@link #busy}.
     */
    public int sideBusy() {
        return holdings.sideBusy();
    }

    /** Returns how many are waiting to run there. */
    public int sideBacklog() {
        return holdings.sideBacklog();
    }

    /** Returns a figure that an adapter keeps with {@link RequestGate#addToGauge}, or 0 if none does. */
    public long gauge(String name) {
        return snapshot.gauges().getOrDefault(name, 0L);
    }

    /** Returns the number of messages that wait their turn inside Netty channels or gRPC streams, before they reach the pool. */
    public long channelBacklog() {
        return gauge("channelBacklog");
    }

    /** Returns the number of Netty channels that have stopped reading because of their backlog. */
    public long pausedChannels() {
        return gauge("pausedChannels");
    }

    /** Returns the time from admission to start. */
    public Timings queueWait() {
        return snapshot.queueWait();
    }

    /** Returns the time from start to finish. */
    public Timings runTime() {
        return snapshot.runTime();
    }

    @Override
    public String toString() {
        return name() + ": threads=" + threads() + ", busy=" + busy() + ", idle=" + idle() + ", peakThreads="
                + peakThreads() + ", backlog=" + backlog() + ", completed=" + completed() + ", failed=" + failed()
                + ", rejected=" + rejected() + ", shed=" + shed();
    }
}
