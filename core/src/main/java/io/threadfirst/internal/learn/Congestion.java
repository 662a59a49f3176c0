package io.threadfirst.internal.learn;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks for evidence that more threads do not help: that they only wait, inside something that is full. */
public final class Congestion {
    private Congestion() {}

    /**
     * Evidence enough to try a limit.
     *
     * @param since when run times began to swell
     * @param floor a guess at the run time without waiting
     * @param certain whether more requests explain the longer run times, so that no trial is needed
     */
    record Finding(Group group, double since, double floor, double runTime, boolean certain) {}

    /** Returns whether requests are piling up in routes whose run times have swollen. */
    public static boolean isBrewing(List<Load> loads, double now) {
        return Group.of(loads, Load::isInTrouble).between(now - 1, now).isPilingUp();
    }

    /** @param saturated whether requests have been waiting for a thread for a while */
    static @Nullable Finding find(List<Load> loads, double now, boolean saturated) {
        Group swollen = Group.of(loads, Load::isInTrouble);
        if (swollen.isEmpty()) {
            return null;
        }
        double scale = Math.max(1, swollen.usualRunTime());
        double first =
                swollen.loads().stream().mapToDouble(Load::swollenSince).min().orElseThrow();
        double window = Math.max(0.1, Math.min(now - first, 4 * scale));
        double since = now - window;
        Group group = Membership.around(swollen, loads, now, Math.min(window, 2 * scale));
        double usual = group.usualRunTime();

        Span all = group.between(now - Math.max(window, usual), now);
        Span recent = group.between(now - Math.max(0.15, Math.min(window / 2, scale)), now);
        if (all.slow() < 5
                || recent.slow() < 3
                || !recent.isSlowBeside(group.usual())
                || !Load.isTooMany(
                        group.running(),
                        group.sum(Load::explained),
                        group.usual().spread())) {
            return null;
        }
        double drainTime = group.running() / all.throughput();
        boolean pilingUp = recent.growth() > Math.max(2, 0.04 * recent.finishes());
        boolean urgent = drainTime > 2 * usual + 0.5;
        if (!pilingUp || Math.max(recent.mean(), urgent ? drainTime : 0) < usual + 1.5 * Load.margin(usual)) {
            return null;
        }
        double runTime = Math.max(drainTime, recent.mean());
        if (isFromDemand(group, all, recent, now)) {
            boolean certain = runTime > 2 * usual && recent.slow() > 0.5 * recent.finishes();
            return urgent || window > 0.5 * scale ? new Finding(group, since, usual, runTime, certain) : null;
        }
        if (window > scale
                ? saturated || keepsClimbing(group, since, now)
                : urgent && keepsClimbing(group, since, now)) {
            // Where there is time, a trial that cuts less costs less if it is wrong.
            double floor =
                    Math.max(firstRunTime(group, since, now), urgent && drainTime > 1.2 ? 0 : recent.mean() / 1.8);
            return new Finding(group, since, floor, runTime, false);
        }
        return null;
    }

    /** A backend that merely slows down gets no more requests for it. */
    private static boolean isFromDemand(Group group, Span all, Span recent, double now) {
        Span usual = group.usual();
        double usualRate = group.sum(load -> load.usual().perSecond(load.usual().arrivals()));
        double runTime = group.usualRunTime();
        if (usual.seconds() < Math.max(1, 2 * runTime) || usual.finishes() < 20) {
            return false;
        }
        Span lately = group.between(now - Math.max(all.seconds(), Math.min(8 * runTime + 0.1, 2)), now);
        double expected = usualRate * lately.seconds();
        return lately.arrivals() > 1.2 * expected + 3 * Math.sqrt(expected)
                && recent.perSecond(recent.arrivals()) > 1.15 * usualRate
                && (all.throughput() > 0.8 * usualRate || all.perSecond(all.arrivals()) > 2 * usualRate);
    }

    /** Behind a slower backend with room, finishes rise with the concurrency, and both level off after one run time. */
    private static boolean keepsClimbing(Group group, double since, double now) {
        Span early = group.between(since, (since + now) / 2);
        Span late = group.between((since + now) / 2, now);
        if (early.finishes() < 5 || late.finishes() < 5 || !early.isSlowBeside(group.usual())) {
            return false;
        }
        double climb = Math.log(late.concurrency() / early.concurrency());
        double gain = Math.log(late.finishes() / early.finishes());
        double chance = Math.sqrt(1 / early.finishes() + 1 / late.finishes());
        return climb > 0.25
                && gain < 0.3 * climb
                && climb - gain > (group.knowsUsual() ? 2.5 : 3.5) * chance * Math.min(1, 0.3 + late.spread())
                && late.mean() > early.mean() * (1.15 + 2 * Math.hypot(early.error(), late.error()))
                && late.growth() > 0.1 * late.finishes() + 0.5 * Math.sqrt(late.finishes())
                && late.spread() < 0.6 + 0.05 * (now - since);
    }

    /** Returns the run time of the first requests to finish in the trouble, which had least to wait. */
    private static double firstRunTime(Group group, double since, double now) {
        double until = since;
        while (until < now && group.between(since, until).finishes() < 6) {
            until += (now - since) / 64;
        }
        return group.between(since, until).mean();
    }
}
