package io.threadfirst.incidents;

import java.util.SplittableRandom;

/** How run times vary. Each has a mean of one. */
enum Spread {
    FIXED,
    EXPONENTIAL,
    /** The p99 is ten times the median. */
    LOGNORMAL,
    /** One in a hundred takes fifty times as long as the rest. */
    LONG_TAIL;

    double draw(SplittableRandom random) {
        return switch (this) {
            case FIXED -> random.nextDouble(0.98, 1.02);
            case EXPONENTIAL -> random.nextExponential();
            case LOGNORMAL -> Math.exp(random.nextGaussian() - 0.5);
            case LONG_TAIL -> (random.nextInt(100) == 0 ? 50 : 1) * random.nextDouble(0.5, 1.5) / 1.49;
        };
    }
}
