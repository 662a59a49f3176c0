package io.threadfirst.internal.learn;

import io.threadfirst.internal.learn.LimitSearch.Standing;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The one limit of a pool: when it begins and ends, and which routes it holds. It never ends a thread. */
public final class Limit {
    private static final int NAMES_SHOWN = 5;

    private final Queue<String> news = new ArrayDeque<>();
    private @Nullable LimitSearch search;
    private Group group = Group.NONE;
    private Group untouched = Group.NONE;
    private String reason = "";
    private boolean announced;
    /** Whether the threads would be enough, should the limit turn out to be wrong. */
    private boolean mightFit;

    private double began;
    private double lastNeeded;
    private double notBefore;
    private double pause = 1;

    public boolean isOn() {
        return search != null;
    }

    /** Returns how many requests of the limited routes may run. */
    public int value() {
        return search == null ? Integer.MAX_VALUE : search.limit();
    }

    /** Returns how many more of them may start. */
    public int room() {
        return search == null ? Integer.MAX_VALUE : Math.max(0, search.limit() - group.running());
    }

    /** Returns whether requests are being held back on a guess, for which none should be shed. */
    public boolean isOnTrial() {
        return search != null && search.standing() == Standing.ON_TRIAL && mightFit;
    }

    /** Returns the next line for the log, if there is one. */
    public @Nullable String pollNews() {
        return news.poll();
    }

    public boolean hasNews() {
        return !news.isEmpty();
    }

    /**
     * Begins, adjusts or ends the limit.
     *
     * @param saturated whether requests are waiting for a thread
     * @param shedding whether the overload has lasted
     */
    public void tick(List<Load> loads, double now, int maxThreads, boolean saturated, boolean shedding) {
        LimitSearch current = search;
        if (current == null) {
            Congestion.Finding finding = now < notBefore ? null : Congestion.find(loads, now, saturated);
            if (finding != null) {
                begin(finding, now);
            }
            return;
        }
        double scale = Math.max(1, group.usualRunTime());
        regroup(current, loads, now, scale);
        current.tick(group, now);
        Span lately = group.between(now - scale, now);
        mightFit = lately.perSecond(lately.arrivals()) * current.floor() < maxThreads;
        if (shedding || lately.growth() > 0.05 * lately.finishes() + Math.sqrt(lately.finishes())) {
            lastNeeded = now;
        }
        if (current.standing() == Standing.CONFIRMED && !announced && now - began > scale) {
            announced = true;
            news.add("limiting " + names() + " to " + current.limit() + " at once: " + reason);
        }
        if (current.limit() >= maxThreads || current.standing() == Standing.REFUTED) {
            // Each try that comes to nothing costs throughput.
            notBefore = now + 2 * pause * scale;
            pause = Math.min(2 * pause, 32);
            end(now, "more threads help");
        } else if (group.isEmpty() || now - lastNeeded > (isOnTrial() ? 1.2 : 2.5) * scale) {
            pause = 1;
            end(now, "the backlog is gone");
        }
    }

    private void begin(Congestion.Finding finding, double now) {
        search = new LimitSearch(finding, now);
        setGroup(finding.group());
        began = now;
        mightFit = true;
        lastNeeded = now;
        reason = "with " + group.running() + " running, a request took " + millis(finding.runTime()) + " instead of "
                + millis(group.usualRunTime()) + ", and only "
                + Math.round(group.between(finding.since(), now).throughput()) + " finished a second";
    }

    private void regroup(LimitSearch current, List<Load> loads, double now, double scale) {
        // A limit that works leaves too little delay to tell routes apart, so what the crowd showed is remembered.
        Span crowd = group.between(began, now);
        if (now - began < 3 * scale && crowd.slow() > 0.6 * crowd.finishes()) {
            untouched = Group.of(loads, load -> Membership.isUntouched(load, began, now));
        }
        Group candidates = Group.of(loads, load -> !untouched.loads().contains(load));
        Group latest = Membership.around(group, candidates.loads(), now, scale);
        // Trouble in something else is held under the same limit.
        Congestion.Finding more =
                Congestion.find(Group.of(loads, load -> !load.isLimited()).loads(), now, false);
        if (more != null) {
            untouched =
                    Group.of(untouched.loads(), load -> !more.group().loads().contains(load));
            Group first = latest;
            latest = Group.of(
                    loads,
                    load -> first.loads().contains(load) || more.group().loads().contains(load));
        }
        if (!latest.equals(group)) {
            double change = latest.between(now - scale, now).throughput()
                    - group.between(now - scale, now).throughput();
            setGroup(latest);
            current.regroup(change, now);
        }
    }

    /** Drops the limit, if there is one. */
    public void end(double now, String why) {
        if (announced) {
            news.add("the limit has ended after " + Math.round(now - began) + " s: " + why);
        }
        announced = false;
        search = null;
        untouched = Group.NONE;
        setGroup(Group.NONE);
    }

    private void setGroup(Group latest) {
        group.loads().forEach(load -> load.setLimited(false));
        group = latest;
        group.loads().forEach(load -> load.setLimited(true));
    }

    private String names() {
        int more = group.loads().size() - NAMES_SHOWN;
        return group.loads().stream()
                        .sorted(Comparator.comparingInt(Load::running).reversed())
                        .limit(NAMES_SHOWN)
                        .map(Load::name)
                        .collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more routes" : "");
    }

    private static String millis(double seconds) {
        return Math.round(seconds * 1_000) + " ms";
    }
}
