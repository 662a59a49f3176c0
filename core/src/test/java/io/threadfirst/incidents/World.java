package io.threadfirst.incidents;

import io.threadfirst.PoolBuilder;
import io.threadfirst.SimulatedPool;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.internal.route.RouteKey;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One server through five seconds of calm, an incident that begins at time zero, and the calm after it. */
final class World {
    static final double CALM = -5;
    static final double END = 20;
    static final double AFTER = 27;

    final Timeline time;
    final SplittableRandom random;
    final SimulatedPool pool;
    private final StringJoiner story = new StringJoiner(", ");

    World(long seed, PoolBuilder builder, int stretch) {
        time = new Timeline(CALM, stretch);
        random = new SplittableRandom(seed);
        pool = new SimulatedPool(builder, time);
    }

    World(long seed, PoolBuilder builder) {
        this(seed, builder, 1);
    }

    World(long seed) {
        this(seed, ThreadFirstExecutor.builder("api"));
    }

    Clients clients(String route) {
        return new Clients(this, random, route);
    }

    /** Draws a number whose logarithm is uniform. */
    double draw(String name, double least, double most) {
        return tell(name, least >= most ? most : Math.exp(random.nextDouble(Math.log(least), Math.log(most))));
    }

    @SafeVarargs
    final <T> T pick(String name, T... choices) {
        T choice = choices[random.nextInt(choices.length)];
        story.add(name + " " + choice);
        return choice;
    }

    double tell(String name, double value) {
        story.add(name + " " + new BigDecimal(value, new MathContext(3)).toPlainString());
        return value;
    }

    /** Returns routes whose popularity falls with their rank. */
    static Function<SplittableRandom, RouteKey> routes(String prefix, int count) {
        List<RouteKey> keys = IntStream.range(0, count)
                .mapToObj(i -> RouteKey.named(prefix + i))
                .toList();
        return random -> keys.get((int) (count * Math.pow(random.nextDouble(), 2)));
    }

    /** Does something at a time, such as looking at the pool. */
    void at(double when, Runnable action) {
        time.after(when - time.now(), action);
    }

    void run() {
        time.run(pool::startWhatMayRun);
        if (pool.pool().getSubmittedCount() != 0) {
            throw new AssertionError("requests were left behind: " + this);
        }
    }

    @Override
    public String toString() {
        return story.toString();
    }
}
