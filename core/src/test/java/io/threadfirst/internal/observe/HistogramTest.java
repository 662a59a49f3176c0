package io.threadfirst.internal.observe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.threadfirst.Timings;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class HistogramTest {
    private static final long MILLI = 1_000_000;

    @Test
    void percentilesAreWithinAboutThreePercent() {
        var histogram = new Histogram();
        for (int millis = 1; millis <= 1_000; millis++) {
            histogram.record(0, millis * MILLI, 1);
        }

        Timings timings = histogram.read(0);

        assertClose(timings.p50(), 500);
        assertClose(timings.p90(), 900);
        assertClose(timings.p99(), 990);
        assertClose(timings.max(), 1_000);
    }

    @Test
    void percentilesForgetWithinAMinuteAndTotalsDoNot() {
        var histogram = new Histogram();
        long start = -45_000 * MILLI;
        histogram.record(start, 900 * MILLI, 1);

        assertClose(histogram.read(start + 30_000 * MILLI).max(), 900);
        assertThat(histogram.read(start + 60_000 * MILLI).max()).isZero();
        histogram.record(start + 60_000 * MILLI, 100 * MILLI, 4);

        Timings later = histogram.read(start + 60_000 * MILLI);
        assertClose(later.max(), 100);
        assertThat(later.count()).isEqualTo(5);
        assertThat(later.total()).hasMillis(1_300);
    }

    @Test
    void timesOutsideTheRangeAreClamped() {
        var histogram = new Histogram();

        histogram.record(0, -5, 1);
        histogram.record(0, Duration.ofDays(400).toNanos(), 1);

        assertThat(histogram.read(0).p50()).isZero();
        assertThat(histogram.read(0).max()).isGreaterThan(Duration.ofHours(18));
    }

    private static void assertClose(Duration actual, long millis) {
        assertThat(actual.toNanos()).isCloseTo(millis * MILLI, withinPercentage(3.2));
    }
}
