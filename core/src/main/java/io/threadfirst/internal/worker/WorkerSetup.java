package io.threadfirst.internal.worker;

import java.util.Set;
import java.util.concurrent.ThreadFactory;

/**
 * How a pool's threads are made and ended.
 *
 * @param exitHooks run by each thread as it ends; the set stays open to additions
 */
public record WorkerSetup(
        ThreadFactory factory, Set<Runnable> exitHooks, long renewalDelayNanos, WakePolicy wakePolicy) {}
