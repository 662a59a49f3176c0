package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ByteBudgetTest extends PoolTestBase {
    private static final long MB = 1_000_000;

    private final ThreadFirstExecutor pool =
            pool(builder(0, 2, 10_000).maxBufferedBytes(8 * MB).clock(clock));
    private final RequestGate gate = new RequestGate(pool, GateOptions.defaults());
    private final List<String> outcomes = new ArrayList<>();

    private HeldBytes holding(long bytes) {
        HeldBytes held = gate.holdBytes();
        assertThat(held.tryAdd(bytes)).as("%d bytes fit", bytes).isTrue();
        return held;
    }

    private HeldBytes waiting(String name, long bytes) {
        HeldBytes held = gate.holdBytes();
        held.addWhenRoom(bytes, fits -> outcomes.add(name + (fits ? " fits" : " refused")));
        return held;
    }

    @Test
    void largeSharesLeaveAQuarterToSmallOnesOnEveryGateOfThePool() {
        holding(3 * MB);
        holding(3 * MB);
        RequestGate other = new RequestGate(pool, GateOptions.defaults());

        assertThat(other.holdBytes().tryAdd(100_000)).isFalse();
        for (int i = 0; i < 40; i++) {
            holding(50_000);
        }
        assertThat(other.holdBytes().tryAdd(1)).isFalse();
        assertThat(pool.stats().bufferedBytes()).isEqualTo(8 * MB);
    }

    @Test
    void oneShareLargerThanTheBudgetFitsBesideSmallOnesAndIsShownWhole() {
        HeldBytes small = holding(1_000);

        HeldBytes huge = holding(100 * MB);

        assertThat(small.tryAdd(1_000)).isTrue();
        assertThat(gate.holdBytes().tryAdd(100 * MB)).isFalse();
        assertThat(pool.stats().bufferedBytes()).isEqualTo(100 * MB + 2_000);
        huge.add(-99 * MB);
        assertThat(pool.stats().bufferedBytes()).isEqualTo(MB + 2_000);
    }

    @Test
    void aLengthOfAnySizeLeavesTheCountTrue() {
        HeldBytes held = holding(Long.MAX_VALUE);
        held.add(Long.MAX_VALUE);
        waiting("second", Long.MAX_VALUE).close();
        assertThat(pool.stats().bufferedBytes()).isPositive();

        held.close();
        held.close();
        held.add(5);

        assertThat(pool.stats().bufferedBytes()).isZero();
        assertThat(outcomes).isEmpty();
    }

    @Test
    void theNewestWaitGetsTheRoomAndTheOldestExpires() {
        HeldBytes first = holding(4 * MB);
        waiting("old", 4 * MB);
        clock.advanceMillis(5_000);
        waiting("new", 4 * MB);

        first.close();
        clock.advanceMillis(4_999);
        assertThat(outcomes).containsExactly("new fits");
        clock.advanceMillis(1);

        assertThat(outcomes).containsExactly("new fits", "old refused");
        assertThat(pool.stats().bufferedBytes()).isEqualTo(4 * MB);
    }

    @Test
    void changedSettingsApplyToThoseThatWait() {
        holding(4 * MB);
        waiting("first", 4 * MB);
        waiting("second", 4 * MB);

        pool.reconfigure(limits -> limits.strictFifo(true).maxBufferedBytes(12 * MB));
        assertThat(outcomes).containsExactly("first fits");
        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofSeconds(1)));
        clock.advanceMillis(1_000);

        assertThat(outcomes).containsExactly("first fits", "second refused");
    }

    @Test
    void nothingWaitsPastTheQueuesCapacityOrInTheLastOfTheRoom() {
        pool.reconfigure(limits -> limits.queueCapacity(1));
        holding(4 * MB);
        HeldBytes first = waiting("first", 4 * MB);
        waiting("second", 4 * MB);
        first.close();

        gate.holdBytes().add(3 * MB + 1);
        waiting("third", 4 * MB);

        assertThat(outcomes).containsExactly("second refused", "third refused");
    }

    @Test
    void tenThousandWaitsThatEndAsTheyAreGrantedDoNotOverflowTheStack() {
        HeldBytes first = holding(4 * MB);
        for (int i = 0; i < 10_000; i++) {
            HeldBytes held = gate.holdBytes();
            held.addWhenRoom(4 * MB, fits -> {
                outcomes.add(fits.toString());
                held.close();
            });
        }

        first.close();

        assertThat(outcomes).hasSize(10_000).containsOnly("true");
    }

    @Test
    void aWaitGetsBytesThatAreGivenBackJustAsItBegins() {
        List<HeldBytes> leaving = new ArrayList<>();
        // A wait reads the clock after it has found no room, and before it is stored.
        FakeClock inBetween = new FakeClock() {
            @Override
            public long nanoTime() {
                leaving.forEach(HeldBytes::close);
                leaving.clear();
                return super.nanoTime();
            }
        };
        var raced = new RequestGate(
                pool(builder(0, 1, 1).maxBufferedBytes(8 * MB).clock(inBetween)), GateOptions.defaults());
        HeldBytes first = raced.holdBytes();
        first.add(4 * MB);
        leaving.add(first);

        raced.holdBytes().addWhenRoom(4 * MB, fits -> outcomes.add("fits: " + fits));

        assertThat(outcomes).containsExactly("fits: true");
    }

    @Test
    void twoThreadsNeverBothGetTheLastRoom() throws Exception {
        AtomicInteger inside = new AtomicInteger();

        Threads.together(2, party -> {
            for (int i = 0; i < 500_000; i++) {
                try (HeldBytes held = gate.holdBytes()) {
                    if (held.tryAdd(4 * MB)) {
                        assertThat(inside.incrementAndGet()).isOne();
                        inside.decrementAndGet();
                    }
                }
            }
        });
    }

    @Test
    void sharesThatTakeTurnsOnManyThreadsAllGetTheirs() throws Exception {
        Threads.together(3, party -> {
            Random random = new Random(party);
            for (int i = 0; i < 20_000; i++) {
                try (HeldBytes held = gate.holdBytes()) {
                    CompletableFuture<Boolean> fits = new CompletableFuture<>();
                    held.addWhenRoom(4 * MB + random.nextInt(1_000), fits::complete);
                    // The clock stands still, so no expiry can stand in for a lost grant.
                    assertThat(fits.get(PATIENCE_SECONDS, TimeUnit.SECONDS)).isTrue();
                    assertThat(pool.clients.budget().held()).isLessThan(5 * MB);
                }
            }
        });

        assertThat(pool.stats().bufferedBytes()).isZero();
    }

    @Test
    void theDefaultIsAQuarterOfTheMemory() {
        assertThat(pool(0, 1, 1).stats().maxBufferedBytes())
                .isEqualTo(Runtime.getRuntime().maxMemory() / 4);
    }

    @Test
    void aBudgetGivenInMegabytesIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder(0, 1, 1).maxBufferedBytes(256))
                .withMessage("test: maxBufferedBytes (256) must be at least 65536; it counts bytes");
    }
}
