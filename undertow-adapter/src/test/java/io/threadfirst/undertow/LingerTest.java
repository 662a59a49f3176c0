package io.threadfirst.undertow;

import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.FakeClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class LingerTest {
    private final FakeClock clock = new FakeClock();
    private final Linger linger = new Linger(clock);

    @Test
    void connectionsStayOpenWhileRequestsStillComeButNotForEver() throws InterruptedException {
        linger.add(now -> {
            clock.advanceMillis(50);
            linger.requestRefused();
            return true;
        });
        long began = clock.nanoTime();

        linger.await(Long.MAX_VALUE);

        assertThat(Duration.ofNanos(clock.nanoTime() - began)).isGreaterThan(Duration.ofSeconds(1));
    }
}
