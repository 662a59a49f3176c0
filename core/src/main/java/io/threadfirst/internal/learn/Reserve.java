package io.threadfirst.internal.learn;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps threads free for the routes in steady use, since a stalled handler cannot be taken back. A route may always
 * reach its own claim. Past that, it must leave what the routes within their claims are likely to need together.
 */
public final class Reserve {
    private Reserve() {}

    /** Returns a number of threads that random arrivals with this mean need seldom exceed. */
    private static int roomFor(double need) {
        return (int) (need + 3.5 * Math.sqrt(need) + 3);
    }

    /** Returns how many more of a route's requests may start before it has reached its claim. */
    public static int unclaimed(Load load, int maxThreads) {
        // Many stalled routes, each with a small claim, would use up the room.
        if (load.looksStuck()) {
            return 0;
        }
        return Math.max(0, claim(load, maxThreads) - load.running());
    }

    private static int claim(Load load, int maxThreads) {
        return Math.min(load.isSteady() ? roomFor(load.need()) : 2, maxThreads / 2);
    }

    /** Returns the most that {@link #kept} can be until the next tick. */
    public static int ceiling(List<Load> loads, int maxThreads) {
        Group steady = Group.of(loads, Load::isSteady);
        return pooled(steady.sum(Load::need), steady.loads().size(), maxThreads);
    }

    /** Returns the route in steady use, if there is just one. */
    public static @Nullable Load onlyClaimant(List<Load> loads) {
        List<Load> steady = Group.of(loads, Load::isSteady).loads();
        return steady.size() == 1 ? steady.get(0) : null;
    }

    /** Returns whether far fewer requests finish than usual. If many routes stall together, this shows first. */
    public static boolean isFaltering(List<Load> loads, double now) {
        Group all = new Group(loads);
        double usualRate = all.sum(load -> load.usual().throughput());
        return usualRate > 0
                && all.between(now - Math.max(0.05, 20 / usualRate), now).throughput() < 0.6 * usualRate;
    }

    /**
     * Returns how many threads must stay free of requests that are past their routes' claims.
     *
     * @param faltering whether what a route holds above its need may never come back
     */
    public static int kept(List<Load> loads, int maxThreads, boolean faltering) {
        double need = 0;
        int routes = 0;
        int inUse = 0;
        for (int i = 0; i < loads.size(); i++) {
            Load load = loads.get(i);
            if (load.isSteady() && load.running() < claim(load, maxThreads)) {
                routes++;
                need += load.need();
                int moving = faltering ? Math.min(load.running(), (int) load.need() + 1) : load.running();
                inUse += load.looksStuck() ? 0 : moving;
            }
        }
        return Math.max(0, pooled(need, routes, maxThreads) - inUse);
    }

    /** Any of the routes may stall next, and takes a thread before that shows. */
    private static int pooled(double need, int routes, int maxThreads) {
        return routes == 0 ? 0 : Math.min(roomFor(need) + routes - 1, maxThreads / 2);
    }
}
