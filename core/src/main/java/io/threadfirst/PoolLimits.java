package io.threadfirst;

import io.threadfirst.internal.settings.SettingsDraft;
import java.time.Duration;

/**
 * A change to a running pool's limits, handed to {@link ThreadFirstExecutor#reconfigure}. Settings that are not named
 * keep their values. They are checked together, so their order does not matter. The builder's methods of the same
 * names describe each one.
 */
public final class PoolLimits {
    private final SettingsDraft draft;

    PoolLimits(SettingsDraft draft) {
        this.draft = draft;
    }

    /** Sets how many threads stay when idle. A higher number starts none. */
    public PoolLimits minThreads(int minThreads) {
        draft.minThreads(minThreads);
        return this;
    }

    /**
     * Sets how many tasks may run at once. With a higher number, waiting tasks start at once. With a lower one, surplus
     * threads leave as their current tasks end, and none is interrupted.
     */
    public PoolLimits maxThreads(int maxThreads) {
        draft.maxThreads(maxThreads);
        return this;
    }

    /** Sets how many tasks may wait. Tasks that are already waiting stay, even past a lower capacity. */
    public PoolLimits queueCapacity(int queueCapacity) {
        draft.queueCapacity(queueCapacity);
        return this;
    }

    /** Sets how long a surplus thread stays idle. Time already spent idle counts. */
    public PoolLimits keepAlive(Duration keepAlive) {
        draft.keepAlive(keepAlive);
        return this;
    }

    /** Sets how long a request may wait. It applies to requests that are already waiting, too. */
    public PoolLimits maxQueueWait(Duration maxQueueWait) {
        draft.maxQueueWait(maxQueueWait);
        return this;
    }

    /** Sets how many bytes of requests may be buffered. Those that are held already stay, even past a lower budget. */
    public PoolLimits maxBufferedBytes(long maxBufferedBytes) {
        draft.maxBufferedBytes(maxBufferedBytes);
        return this;
    }

    /**
     * Sets whether the pool learns from its requests. Turning that off drops any limit, and the room that is kept.
     * Rules for routes still apply.
     */
    public PoolLimits adaptive(boolean adaptive) {
        draft.adaptive(adaptive);
        return this;
    }

    /** Sets whether requests start in order even under overload. */
    public PoolLimits strictFifo(boolean strictFifo) {
        draft.strictFifo(strictFifo);
        return this;
    }
}
