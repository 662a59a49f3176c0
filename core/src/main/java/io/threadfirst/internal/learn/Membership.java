package io.threadfirst.internal.learn;

import java.util.List;

/** Tells which routes wait for the same thing. One with little traffic cannot show that alone, but it can show the same delay. */
final class Membership {
    private static final int FEW = 7;

    private Membership() {}

    /** Returns the routes that seem to share the delay of {@code known}, judged by the last {@code window} seconds. */
    static Group around(Group known, List<Load> loads, double now, double window) {
        Span span = known.between(now - window, now);
        double usual = known.usualRunTime();
        double delay = span.mean() - usual;
        double comingDelay = span.finishes() < 1 ? delay : Math.max(delay, known.running() / span.throughput() - usual);
        double telling = 2 * Load.margin(usual);
        return Group.of(loads, load -> {
            boolean member = known.loads().contains(load);
            Span own = load.between(now - window, now);
            if (isStalled(load, known, span, delay)) {
                return false;
            }
            // A delay that is small beside a route's run time shows nothing about that route.
            if (!member && (comingDelay < telling || load.usualRunTime() > 2 * (usual + comingDelay))) {
                return false;
            }
            if (own.finishes() < 1) {
                return member || load.running() > 1;
            }
            boolean looksClear = load.delay(own) < delay / 3;
            if (!member) {
                boolean crowds = own.isPilingUp() && (own.finishes() < FEW || !looksClear);
                return crowds || (load.isSwollen() && delay > telling && !looksClear);
            }
            return !(delay > telling && looksClear && (isSurelyShorter(load, own, delay) || own.growth() < 1));
        });
    }

    /** Returns whether a route has been busy since a crowd began to drain, and no slower than usual. */
    static boolean isUntouched(Load load, double since, double now) {
        Span own = load.between(since, now);
        return own.finishes() > 20 + 2 * load.need() && !own.isSlowBeside(load.usual());
    }

    private static boolean isSurelyShorter(Load load, Span own, double delay) {
        return delay - load.delay(own) > 3 * Math.hypot(load.noise(own), delay / Math.sqrt(own.finishes()));
    }

    /** Returns whether a route has finished nothing while its share of the others' finishes would have been many. */
    private static boolean isStalled(Load load, Group known, Span span, double delay) {
        double due = span.throughput() * load.stuckFor() * load.running() / Math.max(1, known.running());
        double wait = Math.max(0, delay);
        return load.isStalled(due > 20 ? 0 : due > 3 ? wait : 3 * wait + 1);
    }
}
