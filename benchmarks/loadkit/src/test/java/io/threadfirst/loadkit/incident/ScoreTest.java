package io.threadfirst.loadkit.incident;

import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.loadkit.Call;
import io.threadfirst.loadkit.Calls;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The incident lasts from 5 s to 16 s, and the trial ends at 19 s. */
class ScoreTest {
    private static final Schedule SCHEDULE = Schedule.around(Duration.ofSeconds(11));

    private final List<Call> calls = new ArrayList<>();
    private final Score score = new Score(new Calls(calls), SCHEDULE);

    private void add(int count, long dueMillis, int status, long latencyMillis) {
        for (int i = 0; i < count; i++) {
            calls.add(new Call("/", dueMillis * 1_000_000, status, latencyMillis * 1_000_000, 0));
        }
    }

    private static Capacity capacity(double perSecond, long runMillis) {
        return new Capacity(perSecond, Duration.ofMillis(runMillis));
    }

    @Test
    void theBestPossibleIsTheCapacityUnlessLessWasOffered() {
        add(50, 6000, 200, 1000);
        add(150, 6000, 503, 1);

        assertThat(score.ofBestPossible(capacity(10, 1000))).isEqualTo(50);
        assertThat(score.ofBestPossible(capacity(1000, 1000))).isEqualTo(25);
        assertThat(score.served()).isEqualTo(25);
    }

    @Test
    void whatIsServedBeforeOrAfterTheIncidentIsNoPartOfItsCapacity() {
        add(100, 4500, 200, 1000);
        add(100, 14_500, 200, 2000);
        add(10, 14_500, 200, 1000);

        assertThat(score.ofBestPossible(capacity(10, 1000))).isEqualTo(10);
    }

    @Test
    void theFirstFiveSecondsCountNeitherForAnswersNorForTheP99() {
        add(10, 9999, Call.GAVE_UP, 1000);
        add(10, 9999, 200, 900);
        add(1, 10_000, 200, 70);
        add(1, 10_000, 503, 500);
        add(1, 10_000, Call.GAVE_UP, 1000);
        add(1, 10_000, Call.BROKEN, 1);

        assertThat(score.answered()).isEqualTo(50);
        assertThat(score.p99(SCHEDULE.settled())).isEqualTo(70);
    }

    @Test
    void theBoundFollowsTheSlowerOfCalmAndTheBackend() {
        add(1, 0, 200, 50);

        assertThat(score.p99Bound(capacity(1, 40))).isEqualTo(300);
        assertThat(score.p99Bound(capacity(1, 800))).isEqualTo(1300);
    }

    @Test
    void serviceIsNormalAfterTheLastFailedOrSlowRequest() {
        add(1, 0, 200, 50);
        add(1, 15_999, 503, 1);
        add(1, 18_900, 200, 150);
        assertThat(score.recoveryMillis()).isZero();

        add(1, 16_200, 503, 1);
        assertThat(score.recoveryMillis()).isEqualTo(200);

        add(1, 17_000, 200, 151);
        assertThat(score.recoveryMillis()).isEqualTo(1000);

        add(1, 18_900, Call.GAVE_UP, 1000);
        assertThat(score.recoveryMillis()).isInfinite();
    }
}
