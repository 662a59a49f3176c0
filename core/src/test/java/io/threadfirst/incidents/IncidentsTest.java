package io.threadfirst.incidents;

import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.CapturedLog;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Holds the defaults to their targets. Tune the policy on seeds below 3,000, so that these stay a fair test. {@code
 * -Dincidents.first} and {@code -Dincidents.count} choose others, and {@code -Dincidents.misses} lists each miss.
 */
class IncidentsTest {
    private static final int FIRST = Integer.getInteger("incidents.first", 3_000);
    private static final int COUNT = Integer.getInteger("incidents.count", 40);

    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    /**
     * The bounds guard what has been reached, which is short of every target in every incident. The kinds that allow most
     * misses are those in which few requests, of widely spread run times, are the evidence.
     */
    @ParameterizedTest(name = "{0}")
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    @CsvSource({
        "THREADS, 0.9",
        "CPU, 0.8",
        "DATABASE, 0.85",
        "SHARED_DATABASE, 0.8",
        "BARELY_OVERLOADED, 0.9",
        "SLOWING_DATABASE, 0.8",
        "STARTED_IN_OVERLOAD, 0.65",
        "AFTER_FAILING_FAST, 0.75",
        "STALLED_ROUTE, 0.95",
        "FLOODED_ROUTE, 0.95",
        "HIGH_PRIORITY, 1",
        "GREEDY_TENANT, 0.9",
        "SLOWER_WITH_ROOM, 0.95",
        "GRADUALLY_SLOWER, 0.8",
        "LONG_TAIL, 1",
        "SPIKES, 0.95",
        "COLD_START, 0.9",
        "PAUSES, 0.95",
        "BUSY_BUT_COPING, 0.95",
        "FIXED_CLIENTS, 0.8",
        "EVERY_THREAD, 0.95",
        "SLOW_SERVICE, 0.7",
        "SLOW_SERVICE_THAT_FITS, 0.95"
    })
    void theDefaultsMeetEveryTargetInMostIncidents(Incident kind, double share) {
        Tally tally = Tally.of(kind, FIRST, COUNT);

        System.out.println(tally.row());
        if (Boolean.getBoolean("incidents.misses")) {
            tally.misses().forEach(System.out::println);
        }
        assertThat(tally.misses()).hasSizeLessThanOrEqualTo((int) Math.round((1 - share) * COUNT));
        if (tally.targets().contains(Target.SERVED)) {
            assertThat(tally.worst(Target.SERVED)).as("served, at worst").isGreaterThan(0.25);
        }
        if (tally.targets().contains(Target.SPARED)) {
            assertThat(tally.worst(Target.SPARED)).as("spared, at worst").isGreaterThan(0.8);
        }
    }

    @ParameterizedTest(name = "{2}")
    @CsvSource({
        "STALLED_ROUTE, 2089, many busy routes stall together",
        "STALLED_ROUTE, 2053, rare routes stall before much is known of them",
        "STALLED_ROUTE, 449, slow healthy routes seem to share the delay of a stalled one",
        "HIGH_PRIORITY, 1039, the first finishes of a slow route are the short ones"
    })
    void theseHardCasesMeetEveryTarget(Incident kind, long seed, String what) {
        assertThat(kind.play(seed)).as(what).matches(Outcome::meetsAll);
    }

    @Test
    void aSeedAlwaysGivesTheSameOutcome() {
        Outcome first = Incident.SHARED_DATABASE.play(FIRST);

        assertThat(Incident.SHARED_DATABASE.play(FIRST)).isEqualTo(first);
    }
}
