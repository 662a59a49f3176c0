package io.threadfirst.internal.learn;

import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Tells whether arrivals keep outrunning finishes. A burst does so for a moment and a fixed set of clients not at all, so
 * both stay in order. Requests that left or were shed count as arrivals, since a short backlog can hide an overload.
 */
public final class Overload {
    public enum Level {
        NONE,
        /** The backlog is old and growing: the newest should go first. */
        PRESENT,
        /** That has been so for longer than a spike would explain: the surplus should be shed. */
        LASTING
    }

    private static final double[] LASTING_WINDOWS = {3, 4.5, 6, 9, 15};
    private static final int LEAST_GROWTH = 26;
    private static final int SAMPLES = 16;
    private static final double SWEEP_INTERVAL = 0.4;
    /** Clients that come straight back after a sweep have done so by then. */
    private static final double ECHO_TIME = 0.12;

    private static final int ECHOES_TO_END = 4;

    private History history = new History(0);
    private long arrivals;
    private long finishes;
    private long passedOver;
    private Level level = Level.NONE;
    private double scale = 1;
    private double runTime;
    private double lastingSince;
    private double lastClear;

    private double lastSweep;
    private double lastSwept;
    private int echoes;

    public void arrived() {
        arrivals++;
    }

    public void finished() {
        finishes++;
    }

    public void passedOver() {
        passedOver++;
    }

    /** Returns whether requests have had to wait for a second or more on end. */
    public boolean isBackedUp() {
        return history.now() - lastClear > scale;
    }

    public Level level() {
        return level;
    }

    /** Returns after how long a request is passed over for good, while the overload is lasting. */
    public double staleAfter() {
        return Math.max(Math.min(0.04 + runTime, 0.17), runTime / 6);
    }

    /**
     * Judges the level anew.
     *
     * @param waiting the routes whose requests wait
     * @param longestWait that of the oldest request which can still start
     * @param deadline the longest wait that the pool allows
     */
    public void tick(double now, List<Load> waiting, double longestWait, double deadline, Limit limit) {
        // The passed-over requests stand in the place of the slow ones.
        history.record(new Span(now, arrivals, 0, finishes, passedOver, 0, 0, 0), 0.07 * scale);
        Group group = new Group(waiting);
        // What piles up behind a limit on trial may be the limit's own doing.
        if ((group.isEmpty() && level != Level.LASTING) || limit.isOnTrial()) {
            lastClear = now;
        }
        if (!group.isEmpty()) {
            runTime = group.usualRunTime();
            scale = Math.max(1, runTime);
        }
        if (level == Level.LASTING && goesOn(now)) {
            return;
        }
        level = Level.NONE;
        if (group.isEmpty()) {
            return;
        }
        double flow = group.between(now - scale, now).throughput();
        // A limit is itself a sign that the growth before the backlog was an overload.
        boolean old = limit.isOn() ? !limit.isOnTrial() : now - lastClear > 2 * scale;
        // Load that just fits piles up now and then by chance. That is no reason to shed while the wait is tolerable.
        boolean intolerable = longestWait > Math.min(0.25 + 2 * runTime, 0.4 * scale);
        if (old && intolerable && hasLasted(now, flow)) {
            level = Level.LASTING;
            lastingSince = now;
            lastSweep = now - SWEEP_INTERVAL;
            lastSwept = 0;
            echoes = 0;
        } else if (longestWait > Math.min(0.5 * scale, deadline / 2)) {
            double window = Math.min(0.9 * scale, deadline);
            boolean grows = keepsGrowing(now, window, 0.05 * flow * window) && pastPeak(now, 3 * scale, window) > 0;
            level = grows ? Level.PRESENT : Level.NONE;
        }
    }

    private boolean hasLasted(double now, double flow) {
        double recent = average(now - 0.5 * scale, now) - average(now - 1.5 * scale, now - scale);
        for (double seconds : LASTING_WINDOWS) {
            double window = seconds * scale;
            // Steps that lie apart can look like a slope, so it must still be rising, and past where it has been.
            double rise = Math.max(
                    0.05 * flow * scale, history.between(now - window, now).growth() / (1.7 * seconds));
            if (recent > rise
                    && pastPeak(now, window, scale) > rise
                    && keepsGrowing(now, window, Math.max(LEAST_GROWTH, 0.07 * flow * window))) {
                return true;
            }
        }
        return false;
    }

    /** Compares the low point of each third of a window with the next, so that spikes which drain away do not count. */
    private boolean keepsGrowing(double now, double window, double least) {
        double later = excessAt(now);
        double total = later - excessAt(now - window);
        for (int third = 1; third <= 3 && total >= least; third++) {
            double lowest = samples(now - third * window / 3, window / 3).min().orElseThrow();
            if (later - lowest < Math.max(1, total / 12)) {
                return false;
            }
            later = lowest;
        }
        return total >= least;
    }

    /** Returns how far the excess is above its highest in a window, of which the last {@code gap} is left out. */
    private double pastPeak(double now, double window, double gap) {
        return excessAt(now) - samples(now - window, window - gap).max().orElseThrow();
    }

    private double average(double from, double to) {
        return samples(from, to - from).average().orElseThrow();
    }

    private DoubleStream samples(double from, double seconds) {
        return IntStream.range(0, SAMPLES).mapToDouble(i -> excessAt(from + seconds * i / SAMPLES));
    }

    private double excessAt(double time) {
        return history.at(time).growth();
    }

    private boolean goesOn(double now) {
        if (echoes >= ECHOES_TO_END) {
            // What it saw was the same clients coming back.
            history = new History(now);
            arrivals = 0;
            finishes = 0;
            passedOver = 0;
            return false;
        }
        return now - lastingSince < scale
                || history.between(now - 1.5 * scale, now).slow() >= 2;
    }

    /**
     * Returns whether it is time to shed what has been passed over. Shedding in sweeps leaves quiet times between them,
     * in which only a true overload goes on growing. Otherwise a fixed set of clients, once shed, would keep it up.
     */
    public boolean sweeps(double now, int surplus) {
        if (level == Level.LASTING && now - lastSweep < SWEEP_INTERVAL) {
            return false;
        }
        double quietGrowth = history.between(lastSweep + ECHO_TIME, now).growth();
        echoes = lastSwept >= 5 && surplus >= 5 && Math.abs(quietGrowth) <= lastSwept / 10 ? echoes + 1 : 0;
        lastSweep = now;
        lastSwept = surplus;
        return true;
    }

    /** Forgets an overload, for a pool that must keep its order. */
    public void end() {
        level = Level.NONE;
    }
}
