package io.threadfirst.internal.time;

import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives the adapters access to a pool's clock, which is not part of the public API. */
public final class PoolClocks {
    private static volatile @Nullable Function<Executor, Clock> accessor;

    private PoolClocks() {}

    /** Called once, by the static initializer of {@code ThreadFirstExecutor}, which this package cannot depend on. */
    public static void setAccessor(Function<Executor, Clock> accessor) {
        PoolClocks.accessor = accessor;
    }

    /** Returns the clock of {@code pool}, which must be a {@code ThreadFirstExecutor}. */
    public static Clock getClock(Executor pool) {
        return Objects.requireNonNull(accessor).apply(pool);
    }
}
