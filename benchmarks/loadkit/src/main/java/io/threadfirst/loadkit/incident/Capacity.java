package io.threadfirst.loadkit.incident;

import io.threadfirst.loadkit.Together;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;

/**
 * What a backend can do during its incident.
 *
 * @param runTime how long a request takes when it has nothing to wait for
 */
public record Capacity(double perSecond, Duration runTime) {
    private static final long MEASURE_NANOS = 1_500_000_000;

    /** Keeps each slot busy for a while, with no server in between. */
    public static Capacity measure(Backend backend) throws Exception {
        Callable<Double> slot = () -> {
            long start = System.nanoTime();
            int done = 0;
            for (; System.nanoTime() - start < MEASURE_NANOS; done++) {
                backend.serve("/", () -> MEASURE_NANOS);
            }
            return done * 1e9 / (double) (System.nanoTime() - start);
        };
        double perSecond = Together.run(Collections.nCopies(backend.slots(), slot)).stream()
                .mapToDouble(rate -> rate)
                .sum();
        return new Capacity(perSecond, Duration.ofNanos((long) (backend.slots() * 1e9 / perSecond)));
    }
}
