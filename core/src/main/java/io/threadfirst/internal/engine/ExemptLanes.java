package io.threadfirst.internal.engine;

import io.threadfirst.internal.route.PathPattern;
import java.util.List;
import java.util.concurrent.ThreadFactory;

/**
 * The lanes for a pool's exempt paths. Each path may take a few threads, so that a slow one starves no other. Whole paths
 * are as many as the user listed, and each is sure of its threads. Clients choose the paths below a prefix, so those have
 * a lane of their own, with a bound on them all. So do CORS preflights, which can be as many as the requests.
 */
public final class ExemptLanes {
    private static final int THREADS_FOR_WHOLE_PATHS = 1_024;
    private static final int THREADS_FOR_PREFIXES = 64;
    private static final int THREADS_FOR_PREFLIGHTS = 16;

    private final ExemptLane wholePaths;
    private final ExemptLane prefixes;
    private final ExemptLane preflights;

    public ExemptLanes(EngineSetup poolSetup, ThreadFactory threads, Engine pool) {
        wholePaths = new ExemptLane(poolSetup, threads, pool, THREADS_FOR_WHOLE_PATHS);
        prefixes = new ExemptLane(poolSetup, threads, pool, THREADS_FOR_PREFIXES);
        preflights = new ExemptLane(poolSetup, threads, pool, THREADS_FOR_PREFLIGHTS);
    }

    public ExemptLane of(PathPattern pattern) {
        return pattern.isPrefix() ? prefixes : wholePaths;
    }

    public ExemptLane preflights() {
        return preflights;
    }

    public List<ExemptLane> all() {
        return List.of(wholePaths, prefixes, preflights);
    }
}
