package io.threadfirst.internal.route;

import io.threadfirst.Priority;
import io.threadfirst.internal.settings.Check;

/**
 * A kind of request, with what its user has said about it. Requests with equal keys share a route.
 *
 * @param name safe to show in a log line or a metric's tag
 * @param maxQueueWaitNanos {@link #POOLS_WAIT} unless the route has its own
 */
public record RouteKey(String name, int maxConcurrent, long maxQueueWaitNanos, Priority priority) {
    public static final long POOLS_WAIT = 0;
    private static final int LONGEST_NAME = 200;

    /** For requests without a path, and paths that are not known yet. */
    public static final RouteKey OTHER = named("other");

    /** Returns the key of a route that has no rule. */
    public static RouteKey named(String name) {
        return new RouteKey(name, Integer.MAX_VALUE, POOLS_WAIT, Priority.NORMAL);
    }

    /** Returns whether its user has said how long its requests may wait. They then keep their order, and their place. */
    public boolean isPatient() {
        return maxQueueWaitNanos != POOLS_WAIT;
    }

    /** Returns a name that a user has given, without the space around it. */
    public static String checkName(Check check, String given) {
        String name = check.oneLine("route", check.notNull("route", given).strip());
        if (name.length() > LONGEST_NAME) {
            throw check.failure("route", Check.quote(name), "must have at most " + LONGEST_NAME + " characters");
        }
        return name;
    }
}
