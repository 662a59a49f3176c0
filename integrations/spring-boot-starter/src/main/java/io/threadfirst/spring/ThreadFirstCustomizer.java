package io.threadfirst.spring;

import io.threadfirst.GateOptions;
import io.threadfirst.PoolBuilder;

/**
 * A bean of this type changes what properties cannot. It comes after them, in the order of its {@code @Order}.
 *
 * <pre>{@code
 * new ThreadFirstCustomizer() {
 *     public void customize(PoolBuilder pool) {
 *         pool.threadPriority(Thread.MAX_PRIORITY);
 *     }
 * }
 * }</pre>
 */
public interface ThreadFirstCustomizer {
    /** Changes the pool that is about to be built. */
    default void customize(PoolBuilder pool) {}

    /** Returns the gate's options. Paths in them are whole, with any context path. */
    default GateOptions customize(GateOptions options) {
        return options;
    }
}
