package io.threadfirst.internal.learn;

/** One route's traffic: what it is doing now, what it has done lately, and what is usual for it. */
public final class Load {
    private static final double NANOS = 1e9;
    /** How long the usual figures remember. */
    private static final double MEMORY = 8;
    /** They take in only what is this old, so that the beginning of trouble stays out of them. */
    private static final double LAG = 0.75;

    private static final int FIRST_SAMPLES = 25;
    /** A route is in steady use if it had requests in three of the last sixteen seconds. */
    private static final int STEADY_SECONDS = 3;

    private final String name;
    private final History history;

    private int running;
    /** Over the running requests. It may wrap. */
    private long sumOfStarts;

    private long arrivals;
    private long starts;
    private long finishes;
    private long slow;
    private double runTimes;
    private double squares;

    private Span usual = Span.EMPTY;
    private double usualRunTime;
    private double slowAbove = Double.POSITIVE_INFINITY;
    private double learnedUntil;
    private double lastProgress;
    private double lastUnswollen;
    private double lastContended;
    private double lastSwollen = Double.NEGATIVE_INFINITY;
    private double lastStalled = Double.NEGATIVE_INFINITY;
    private int activeSeconds;
    private boolean swollen;
    private boolean limited;

    public Load(String name, double now) {
        this.name = name;
        history = new History(now);
        learnedUntil = now;
        lastProgress = now;
        lastUnswollen = now;
    }

    /** Returns by how much a run time must grow to be worth a thought. */
    static double margin(double runTime) {
        return Math.max(Math.min(runTime / 2 + 0.005, 0.06 + runTime / 8), runTime / 6);
    }

    public void arrived() {
        arrivals++;
    }

    public void started(long nanoTime) {
        starts++;
        running++;
        sumOfStarts += nanoTime;
    }

    public void finished(long startNanoTime, long nanoTime) {
        double runTime = (nanoTime - startNanoTime) / NANOS;
        running--;
        sumOfStarts -= startNanoTime;
        finishes++;
        slow += runTime > slowAbove ? 1 : 0;
        runTimes += runTime;
        squares += runTime * runTime;
    }

    /** Brings everything but the counts up to date.
     *
     * @param waits whether its requests have to wait, in which case nothing is usual
     * @param trouble whether there is trouble in the pool, which a route that knows little of itself may share
     */
    public void tick(double now, long nanoTime, boolean waits, boolean trouble) {
        double before = history.now();
        double ages = (running * nanoTime - sumOfStarts) / NANOS;
        history.record(
                new Span(now, arrivals, starts, finishes, slow, runTimes, squares, runTimes + ages), usualRunTime / 40);
        Span step = history.between(before, now);
        long secondsPassed = (long) (now / scale()) - (long) (before / scale());
        activeSeconds = (activeSeconds << Math.min(secondsPassed, 16) & 0xffff) | (step.arrivals() > 0.5 ? 1 : 0);
        if (step.finishes() > 0.5 || running == 0) {
            lastProgress = now;
        }
        watchSwelling(now);
        learn(now, waits || limited, trouble);
    }

    private void watchSwelling(double now) {
        if (usual.finishes() >= 2 && (holdsTooMany() || finishesLate(0.1) || finishesLate(0.5) || finishesLate(2))) {
            lastSwollen = now;
        }
        swollen = now - lastSwollen < 0.3 * scale();
        if (!swollen) {
            lastUnswollen = now;
        }
    }

    /** Shows trouble before anything has finished late. */
    private boolean holdsTooMany() {
        return running > 2 && isTooMany(running, explained(), usual.spread());
    }

    /** Returns how many requests would be running at most, if they took about as long as usual. */
    double explained() {
        return last(usualRunTime + margin(usualRunTime) + 0.02).starts();
    }

    static boolean isTooMany(int running, double explained, double spread) {
        return running > explained + 3 * Math.min(1.2, spread) * Math.sqrt(explained) + 2;
    }

    private boolean finishesLate(double seconds) {
        Span span = last(seconds * scale());
        return span.finishes() >= 1 && delay(span) > margin(usualRunTime) + 3 * noise(span) && span.isSlowBeside(usual);
    }

    private void learn(double now, boolean contended, boolean trouble) {
        if (usual.finishes() > 0 && isStalled(0)) {
            lastStalled = now;
        }
        if (isYoung() && now - lastStalled < scale()) {
            // Neither a stall nor the finishes that end it are usual.
            learnedUntil = now;
            return;
        }
        if (isYoung() && usual.finishes() > 0 && stuckFor() > 0) {
            // Until something finishes, this may turn out to be one.
            return;
        }
        // The first finishes are the short ones, so to a young route the later ones look swollen.
        boolean unusual = isYoung() ? trouble || last(0.5).isPilingUp() : swollen;
        if ((contended || unusual) && (usual.finishes() >= 5 || trouble)) {
            learnedUntil = now;
            if (contended) {
                lastContended = now;
            } else if (now - Math.max(lastUnswollen, lastContended) > 6 * scale() && isLevel()) {
                // Slower for good, and nothing has had to wait: this is usual now.
                setUsual(last(3 * scale()));
            }
            return;
        }
        double until = isYoung() ? now : now - LAG * scale();
        if (until > learnedUntil) {
            Span more = history.between(learnedUntil, until);
            // A rare route remembers for longer, or it would know nothing.
            double forgotten = Math.min(more.seconds() / (MEMORY * scale()), more.finishes() / (2 * FIRST_SAMPLES));
            setUsual(more.plus(usual, Math.exp(-forgotten)));
            learnedUntil = until;
        }
    }

    /** Returns whether too little has been seen to say what is usual. */
    boolean isYoung() {
        return usual.finishes() < FIRST_SAMPLES || usual.seconds() < Math.max(0.5, 3 * usualRunTime);
    }

    /** Returns whether requests have lately finished about as fast as they came. */
    private boolean isLevel() {
        Span lately = last(scale());
        return lately.finishes() > 0 && !lately.isPilingUp();
    }

    private void setUsual(Span span) {
        usual = span;
        // From a standing start, more has begun than has finished.
        usualRunTime = span.runTime() * Math.min(1, span.starts() > 0 ? 2 * span.finishes() / span.starts() : 1);
        usualRunTime = Math.max(usualRunTime, Math.min(span.mean(), span.runTime()));
        slowAbove = span.finishes() > 0 ? usualRunTime + margin(usualRunTime) : Double.POSITIVE_INFINITY;
    }

    /** Returns by how much times stretch for a route that takes more than a second. */
    double scale() {
        return Math.max(1, usualRunTime);
    }

    Span last(double seconds) {
        return history.between(history.now() - seconds, history.now());
    }

    Span between(double from, double to) {
        return history.between(from, to);
    }

    Span usual() {
        return usual;
    }

    double usualRunTime() {
        return usualRunTime;
    }

    /** Returns how much longer than usual the finishes in a span took. */
    double delay(Span span) {
        return span.mean() - usualRunTime;
    }

    /** Returns the standard error of {@link #delay}. */
    double noise(Span span) {
        double spread = Math.min(1.5, Math.max(usual.spread(), 1 / Math.max(1, usual.finishes())));
        return usualRunTime * spread * Math.sqrt(1 / Math.max(1, span.finishes()) + 1 / Math.max(1, usual.finishes()));
    }

    /** Returns whether run times are clearly longer than usual. */
    boolean isSwollen() {
        return swollen;
    }

    double swollenSince() {
        return lastUnswollen;
    }

    /** Returns for how long requests have been running with none finishing. */
    double stuckFor() {
        return history.now() - lastProgress;
    }

    /** Returns whether nothing has finished for longer than chance would explain. */
    boolean looksStuck() {
        double spread = isYoung() ? Math.max(1, usual.spread()) : usual.spread();
        return running > 0 && stuckFor() > 0.03 + usualRunTime * (1.5 + 6 * spread / running / running);
    }

    /** Returns whether the route is slower than usual, and not just stalled. */
    boolean isInTrouble() {
        return limited || (swollen && !isStalled(0));
    }

    /** Returns whether nothing has finished for far longer than a queue with this delay would explain. */
    boolean isStalled(double delay) {
        return stuckFor() > 1 + 3 * (usualRunTime + delay);
    }

    /** Returns whether the route has had requests often enough to have room kept for it. */
    public boolean isSteady() {
        return Integer.bitCount(activeSeconds) >= STEADY_SECONDS;
    }

    /** Returns how many threads the route has lately needed on average. */
    double need() {
        return Math.max(usual.concurrency(), usual.perSecond(usual.arrivals()) * usualRunTime);
    }

    /** Returns whether the route's requests count against the {@link Limit}. */
    public boolean isLimited() {
        return limited;
    }

    void setLimited(boolean limited) {
        this.limited = limited;
    }

    public double arrivalRate() {
        Span lately = last(3 * scale());
        return lately.perSecond(lately.arrivals());
    }

    public double throughput() {
        return last(3 * scale()).throughput();
    }

    public int running() {
        return running;
    }

    String name() {
        return name;
    }
}
