package io.threadfirst.internal.engine;

import io.threadfirst.internal.settings.Settings;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.time.SystemClock;
import io.threadfirst.internal.worker.PoolThreads;
import io.threadfirst.internal.worker.WorkerSetup;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What an engine is built from.
 *
 * @param clocks makes a clock with a timer of its own, for a name
 */
public record EngineSetup(
        String name,
        Settings settings,
        Function<String, Clock> clocks,
        WorkerSetup workers,
        @Nullable UnaryOperator<Runnable> decorator,
        System.@Nullable Logger logger) {

    public static Clock systemClock(String name) {
        return new SystemClock(PoolThreads.timer(name));
    }

    /** Returns the setup of an engine beside this one, with the same kind of clock. */
    EngineSetup forLane(String laneName, Settings laneSettings, WorkerSetup laneWorkers) {
        return new EngineSetup(laneName, laneSettings, clocks, laneWorkers, decorator, logger);
    }
}
