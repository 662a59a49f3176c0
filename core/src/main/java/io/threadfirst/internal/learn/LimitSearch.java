package io.threadfirst.internal.learn;

import org.jspecify.annotations.Nullable;

/**
 * Finds how many requests to let run: enough to keep the bottleneck busy, and few enough that they hardly wait in it. By
 * Little's law that is the capacity times the run time without waiting, plus some slack. Both are guesses at first, and
 * each limit is held until it has shown whether they were right.
 */
final class LimitSearch {
    private enum Step {
        FIRST,
        DOWN,
        UP,
        REST
    }

    enum Standing {
        ON_TRIAL,
        CONFIRMED,
        REFUTED
    }

    private static final int LEAST = 3;
    private static final double PROBE_INTERVAL = 10;

    /** When the trouble began, and how many were running when it was found. */
    private final double since;

    private final int crowd;
    private double crowdedRunTime;
    private Standing standing;
    /** Whether run times have been seen to fall with no loss of throughput. */
    private boolean proven;

    private double limit;
    private double capacity;
    /** The best guess at the run time without waiting. */
    private double floor;
    /** What the floor goes back to if a higher limit does not help. */
    private double lowFloor;
    /** A floor that has lately cost throughput. */
    private double tooLow;

    private Step step = Step.FIRST;
    private @Nullable Reading before;
    private int raises;
    private boolean secondLook;
    private double changed;
    private double drained;
    private double measuredFrom = Double.NaN;
    private double nextLook;
    private double nextProbe;

    LimitSearch(Congestion.Finding finding, double now) {
        since = finding.since();
        capacity = Math.max(1, finding.group().between(since, now).throughput());
        floor = finding.floor();
        lowFloor = floor;
        standing = finding.certain() ? Standing.CONFIRMED : Standing.ON_TRIAL;
        crowd = finding.group().running();
        crowdedRunTime = finding.runTime();
        nextProbe = now + PROBE_INTERVAL * scale();
        set(Math.min(ideal(), 0.6 * crowd), Step.FIRST, now);
    }

    int limit() {
        return (int) Math.ceil(limit);
    }

    double floor() {
        return floor;
    }

    Standing standing() {
        return standing;
    }

    private double scale() {
        return Math.max(1, floor);
    }

    /** Returns how much waiting inside the handler is worth having, to keep whatever it waits for busy. */
    private double slack() {
        return Math.max(Math.min(floor / 3 + 0.005, 0.04 + floor / 8), floor / 7);
    }

    private double ideal() {
        return capacity * (floor + slack()) + 0.5;
    }

    /** Allows for routes that have joined or left, which finish so many requests a second. */
    void regroup(double throughput, double now) {
        double share = Math.max(0.1, (capacity + throughput) / capacity);
        capacity *= share;
        limit = Math.max(LEAST, limit * share);
        if (Math.abs(share - 1) > 0.1) {
            before = null;
            set(limit, step, now);
        }
    }

    void tick(Group group, double now) {
        double quiet = 0.7 + 3 * floor;
        if (now - since > quiet
                && group.running() >= limit()
                && group.between(now - quiet, now).finishes() < 0.5) {
            // Whatever holds the places is stuck, and the limit must not make that worse.
            standing = Standing.REFUTED;
        } else if (Double.isNaN(measuredFrom)) {
            settle(group, now);
        } else if (now >= nextLook) {
            double from = Math.max(measuredFrom, now - 5 * scale());
            Span span = group.between(from, now);
            if (span.finishes() >= Math.max(8, 0.8 * span.concurrency()) && span.seconds() >= 0.1) {
                judge(Reading.of(group, drained, from, now, 3 * scale()), group, now);
            }
        }
    }

    /** Waits for the requests that started under the last limit. */
    private void settle(Group group, double now) {
        if (step == Step.FIRST && group.running() > 1.5 * limit) {
            // While the crowd drains, the bottleneck shows what it can do.
            capacity = Math.max(1, group.between(since, now).throughput());
            limit = Math.max(LEAST, Math.min(ideal(), Math.max(0.6 * crowd, limit)));
        }
        if (group.running() > 1.1 * limit()) {
            drained = now;
        } else if (group.between(drained, now).finishes() >= limit) {
            if (step == Step.FIRST) {
                crowdedRunTime =
                        Math.min(crowdedRunTime, group.between(changed, now).mean());
            }
            measuredFrom = now;
        }
    }

    private void judge(Reading reading, Group group, double now) {
        weighProof(reading);
        if (reading.concurrency() < 0.85 * limit()) {
            judgeUnfilled(reading, now);
        } else if (step == Step.UP) {
            judgeRaise(reading, group, now);
        } else if (standing == Standing.ON_TRIAL && isOnlyALoss(reading)) {
            standing = Standing.REFUTED;
        } else if (reading.fallsShortOf(0.95 * capacity)) {
            makeUpLoss(reading, group, now);
        } else if (standing == Standing.ON_TRIAL) {
            if (reading.mature() || reading.runTime() > crowdedRunTime * reading.doubt()) {
                next(reading, 1.5 * limit, Step.UP, now);
            }
        } else {
            tune(reading, group, now);
        }
        if (standing == Standing.ON_TRIAL && limit > 1.3 * crowd) {
            standing = Standing.REFUTED;
        }
    }

    private void weighProof(Reading reading) {
        if (!proven && reading.runTime() * Math.exp(2 * reading.error()) < 0.85 * crowdedRunTime) {
            proven = standing == Standing.CONFIRMED
                    || reading.throughput() * Math.exp(-reading.error() / 2) > 0.8 * capacity;
            standing = proven ? Standing.CONFIRMED : standing;
        } else if (!proven && reading.mature()) {
            standing = Standing.ON_TRIAL;
        }
    }

    /** Returns whether fewer finish than in the crowd, and hardly any sooner. */
    private boolean isOnlyALoss(Reading reading) {
        return reading.throughput() * Math.exp(1.5 * reading.span().error()) < 0.85 * capacity
                && reading.runTime() > 0.75 * crowdedRunTime;
    }

    private boolean isCrowded(Reading reading) {
        return reading.runTime() > (floor + 2 * slack() + 1 / capacity) * reading.doubt();
    }

    /** The limit is not what holds requests back. */
    private void judgeUnfilled(Reading reading, double now) {
        if (standing == Standing.ON_TRIAL && step == Step.UP) {
            standing = Standing.REFUTED;
        } else if (isCrowded(reading) && reading.concurrency() > 1.3 * ideal()) {
            next(reading, ideal(), Step.DOWN, now);
        } else if (reading.mature()) {
            measuredFrom = now;
        }
    }

    private void judgeRaise(Reading reading, Group group, double now) {
        Reading lower = before;
        double help = lower == null ? Double.NaN : reading.helpSince(lower);
        if (lower == null || Double.isNaN(help)) {
            if (reading.mature() && standing == Standing.ON_TRIAL) {
                raise(reading, now);
            } else if (reading.mature()) {
                capacity = (capacity + reading.throughput()) / 2;
                floor = Math.sqrt(lowFloor * floor);
                next(reading, ideal(), Step.REST, now);
            }
        } else if (help > Reading.SOME_HELP) {
            setFloor(Math.min(reading.runTime(), lower.runTime() * reading.doubt()));
            tooLow = 0.8 * floor;
            if (help > 0.7 || (standing == Standing.ON_TRIAL && !group.knowsUsual())) {
                raiseOnGain(reading, now);
            } else {
                capacity = reading.throughput();
                next(reading, Math.min(limit, ideal()), Step.REST, now);
            }
        } else {
            capacity = reading.throughputWith(lower);
            floor = Math.min(lowFloor, lower.runTime());
            proven = true;
            standing = Standing.CONFIRMED;
            next(reading, Math.max(ideal(), 0.6 * lower.concurrency()), Step.DOWN, now);
        }
    }

    private void makeUpLoss(Reading reading, Group group, double now) {
        boolean doubtful = step == Step.FIRST || (group.knowsUsual() && !reading.fallsShortOf(0.65 * capacity));
        if (doubtful && !secondLook && standing == Standing.CONFIRMED && floor <= group.usualRunTime() * 1.1) {
            // What was usual is good evidence. After a reading that stood out by chance, any raise would seem to help.
            capacity = Math.max(reading.throughput(), 0.92 * capacity);
            set(limit, Step.REST, now);
            secondLook = true;
        } else {
            lowFloor = floor;
            floor = reading.runTime();
            next(reading, Math.max(Math.min(ideal(), 4 * limit), limit * (1 + 3 * reading.error())), Step.UP, now);
        }
    }

    /** Keeps the waiting inside the handler near the slack, under a limit that costs nothing. */
    private void tune(Reading reading, Group group, double now) {
        double longest = reading.runTime() * reading.doubt();
        if (longest < floor + slack() / 3) {
            setFloor(Math.min(floor, longest));
            tooLow = 0;
            raiseOnGain(reading, now);
        } else if (isCrowded(reading) && reading.throughput() > 0.7 * capacity) {
            next(reading, Math.max(ideal(), limit / 2), Step.DOWN, now);
        } else if (reading.mature()) {
            capacity += (reading.throughput() - capacity) * (reading.throughput() > capacity ? 0.4 : 0.2);
            rest(reading, group, now);
        }
    }

    private void rest(Reading reading, Group group, double now) {
        double least = Math.max(tooLow, group.usualRunTime() / (group.knowsUsual() ? 1 : 2));
        Reading higher = step == Step.DOWN ? before : null;
        if (higher != null
                && reading.runTime() > higher.runTime() * Math.sqrt(reading.concurrency() / higher.concurrency())) {
            // Run times did not fall with the limit, so there was nothing to gain.
            floor = Math.max(floor, Math.min(reading.runTime(), floor / 0.6));
            tooLow = floor;
            next(reading, ideal(), Step.REST, now);
        } else if (floor > 1.3 * least) {
            setFloor(Math.max(Math.sqrt(floor * least), 0.6 * floor));
            next(reading, ideal(), Step.DOWN, now);
        } else if (now > nextProbe) {
            // The backend may have changed, in either direction.
            tooLow = 0;
            lowFloor = floor;
            nextProbe = now + PROBE_INTERVAL * scale();
            next(reading, limit + Math.max(1, capacity * slack() / 2), Step.UP, now);
        } else if (Math.abs(ideal() / limit - 1) < 0.12 && !reading.isPrecise()) {
            step = Step.REST;
            nextLook = now + 0.7 * scale();
        } else {
            next(reading, ideal(), Step.REST, now);
        }
    }

    private void setFloor(double runTime) {
        floor = runTime;
        lowFloor = runTime;
    }

    private void raiseOnGain(Reading reading, double now) {
        capacity = Math.max(capacity, reading.throughput() / reading.doubt());
        raise(reading, now);
    }

    /** Each raise in a row is bolder than the last. */
    private void raise(Reading reading, double now) {
        int inARow = step == Step.UP ? raises + 1 : 1;
        double growth = standing == Standing.ON_TRIAL ? 2 : Math.min(2, 1 + 0.12 * inARow * inARow);
        next(reading, Math.max(ideal(), limit * growth), Step.UP, now);
        raises = inARow;
    }

    private void next(Reading reading, double newLimit, Step direction, double now) {
        before = reading;
        raises = 0;
        secondLook = false;
        set(direction == Step.UP ? Math.max(newLimit, limit() + 1) : newLimit, direction, now);
    }

    private void set(double newLimit, Step direction, double now) {
        limit = Math.max(LEAST, newLimit);
        step = direction;
        changed = now;
        measuredFrom = Double.NaN;
        drained = now;
    }
}
