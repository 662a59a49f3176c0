package io.threadfirst.internal.settings;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The settings that can change while a pool runs. One immutable value, so that they change together. */
public record Settings(
        int minThreads,
        int maxThreads,
        int queueCapacity,
        long keepAliveNanos,
        long maxQueueWaitNanos,
        boolean coreTimeout,
        boolean strictFifo,
        boolean adaptive,
        long maxBufferedBytes) {

    /** Stands for a byte budget that follows the JVM's memory. */
    public static final long BY_MEMORY = 0;

    /** The most threads that a pool can count. */
    public static final int THREAD_CEILING = (1 << 24) - 1;

    public static final Settings DEFAULTS = new Settings(
            10, 200, 10_000, TimeUnit.SECONDS.toNanos(60), TimeUnit.SECONDS.toNanos(10), false, false, true, BY_MEMORY);

    /** For a queue that belongs to no pool yet: with no threads, all that it admits is backlog. */
    public static Settings threadless(int capacity) {
        return new Settings(0, 0, capacity, 0, DEFAULTS.maxQueueWaitNanos, false, false, false, BY_MEMORY);
    }

    /** Returns the maximum, or the most that a pool can count. */
    public int threadCeiling() {
        return Math.min(maxThreads, THREAD_CEILING);
    }

    /** Returns how many threads stay however long they are idle. */
    public int threadFloor() {
        return coreTimeout ? 0 : minThreads;
    }

    /** A quarter by default, since allocators round up, and handlers copy what they read. */
    public long byteBudget() {
        return maxBufferedBytes == BY_MEMORY ? JvmMemory.LIMIT / 4 : maxBufferedBytes;
    }

    public Duration maxQueueWait() {
        return Duration.ofNanos(maxQueueWaitNanos);
    }
}
