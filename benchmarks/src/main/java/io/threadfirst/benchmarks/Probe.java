package io.threadfirst.benchmarks;

import java.util.Map;

/** The part of a row that lives in a contender's JVM. It keeps its pool or server between runs. */
interface Probe {

    /** Runs for about this long, and returns the figures by {@link Metric#key}. */
    Map<String, Double> run(long millis) throws Exception;

    /** Releases what the probe holds, before another takes its place. */
    default void close() throws Exception {}

    interface Factory {
        Probe create(String contender) throws Exception;
    }
}
