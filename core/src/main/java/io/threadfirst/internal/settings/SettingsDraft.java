package io.threadfirst.internal.settings;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** {@link Settings} in the making. Each value is checked as it is set, and the conflicts at the end. */
public final class SettingsDraft {
    /** Anything less was surely meant as megabytes. */
    private static final long LEAST_BYTE_BUDGET = 65_536;

    private final Check check;
    private int minThreads;
    private int maxThreads;
    private int queueCapacity;
    private long keepAliveNanos;
    private long maxQueueWaitNanos;
    private boolean coreTimeout;
    private boolean strictFifo;
    private boolean adaptive;
    private long maxBufferedBytes;

    public SettingsDraft(String pool, Settings from) {
        check = new Check(pool);
        minThreads = from.minThreads();
        maxThreads = from.maxThreads();
        queueCapacity = from.queueCapacity();
        keepAliveNanos = from.keepAliveNanos();
        maxQueueWaitNanos = from.maxQueueWaitNanos();
        coreTimeout = from.coreTimeout();
        strictFifo = from.strictFifo();
        adaptive = from.adaptive();
        maxBufferedBytes = from.maxBufferedBytes();
    }

    public void minThreads(int minThreads) {
        this.minThreads = check.atLeast("minThreads", minThreads, 0);
    }

    public void maxThreads(int maxThreads) {
        this.maxThreads = check.atLeast("maxThreads", maxThreads, 1);
    }

    public void queueCapacity(int queueCapacity) {
        this.queueCapacity = check.atLeast("queueCapacity", queueCapacity, 0);
    }

    public void keepAlive(Duration keepAlive) {
        this.keepAliveNanos = check.notNegative("keepAlive", keepAlive);
    }

    public void keepAlive(long time, TimeUnit unit) {
        keepAlive(Duration.ofNanos(check.notNull("unit", unit).toNanos(time)));
    }

    public void maxQueueWait(Duration maxQueueWait) {
        this.maxQueueWaitNanos = check.positive("maxQueueWait", maxQueueWait);
    }

    public void maxBufferedBytes(long bytes) {
        if (bytes < LEAST_BYTE_BUDGET) {
            throw check.failure(
                    "maxBufferedBytes", bytes, "must be at least " + LEAST_BYTE_BUDGET + "; it counts bytes");
        }
        this.maxBufferedBytes = bytes;
    }

    public void strictFifo(boolean strictFifo) {
        this.strictFifo = strictFifo;
    }

    public void adaptive(boolean adaptive) {
        this.adaptive = adaptive;
    }

    public void allowCoreThreadTimeOut(boolean allow) {
        this.coreTimeout = allow;
    }

    /** Checks the settings against each other, after lowering the minimum to {@code maxThreads} if it may yield. */
    public Settings toSettings(boolean minimumYields) {
        int min = minimumYields ? Math.min(minThreads, maxThreads) : minThreads;
        if (min > maxThreads) {
            throw check.failure("minThreads (" + min + ") exceeds maxThreads (" + maxThreads + ")");
        }
        if (coreTimeout && keepAliveNanos == 0) {
            throw check.failure("keepAlive", Duration.ZERO, "must be positive when core threads may time out");
        }
        return new Settings(
                min,
                maxThreads,
                queueCapacity,
                keepAliveNanos,
                maxQueueWaitNanos,
                coreTimeout,
                strictFifo,
                adaptive,
                maxBufferedBytes);
    }
}
