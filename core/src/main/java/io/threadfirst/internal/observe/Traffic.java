package io.threadfirst.internal.observe;

import io.threadfirst.RouteStats;
import java.util.List;

/**
 * The scheduler at one instant.
 *
 * @param limit how many requests of the limited routes may run, or {@code maxThreads} while there is no limit
 * @param kept the free threads that waiting requests may not take, because they are kept for other routes
 * @param routes at most {@link #MAX_ROUTES}, with distinct names
 */
public record Traffic(int limit, int kept, List<RouteStats> routes) {
    public static final int MAX_ROUTES = 128;
}
