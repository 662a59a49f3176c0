package io.threadfirst.loadkit;

/** Where a server runs its handler. */
public enum Pooling {
    /** On ThreadFirst with nothing configured, through the adapter's one-call install. */
    OURS,
    /** On the server's own pool; for Netty, a {@code DefaultEventExecutorGroup}. */
    STOCK,
    /** On a virtual thread each, behind a semaphore with as many permits as the pools have threads. */
    VIRTUAL,
    /** On the I/O threads. That is the limit for any pool, and suits only a handler that does not block. */
    NONE
}
