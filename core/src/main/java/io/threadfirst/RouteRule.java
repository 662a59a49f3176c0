package io.threadfirst;

import io.threadfirst.internal.route.RouteKey;
import io.threadfirst.internal.settings.Check;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * What is known about one route, handed to {@link GateOptions#withRoute} or {@link RequestOptions#withRoute(String,
 * Consumer)}. A route without any setting is still kept apart from the others, under its own name.
 */
public final class RouteRule {
    private final Check check;
    private int maxConcurrent = Integer.MAX_VALUE;
    private long maxQueueWaitNanos = RouteKey.POOLS_WAIT;
    private Priority priority = Priority.NORMAL;

    private RouteRule(Check check) {
        this.check = check;
    }

    static RouteKey keyOf(Check owner, String name, Consumer<RouteRule> settings) {
        RouteRule rule = new RouteRule(new Check(owner.owner() + ", route " + Check.quote(name)));
        rule.check.notNull("rule", settings).accept(rule);
        return new RouteKey(name, rule.maxConcurrent, rule.maxQueueWaitNanos, rule.priority);
    }

    /** Sets how many of the route's requests run at once, 1 or more. Further ones wait, and hold no thread. */
    public RouteRule maxConcurrent(int maxConcurrent) {
        this.maxConcurrent = check.atLeast("maxConcurrent", maxConcurrent, 1);
        return this;
    }

    /**
     * Sets how long the route's requests may wait, in place of the pool's {@code maxQueueWait}. They then start in order,
     * and none is shed early in an overload.
     */
    public RouteRule maxQueueWait(Duration maxQueueWait) {
        this.maxQueueWaitNanos = check.positive("maxQueueWait", maxQueueWait);
        return this;
    }

    /** Sets which waiting requests go first. The default is {@link Priority#NORMAL}. */
    public RouteRule priority(Priority priority) {
        this.priority = check.notNull("priority", priority);
        return this;
    }
}
