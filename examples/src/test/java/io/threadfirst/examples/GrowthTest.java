package io.threadfirst.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GrowthTest {
    private static List<String> growthOf(IntFunction<Footprint> round) {
        return Growth.in(IntStream.range(0, 60).mapToObj(round).toList());
    }

    @Test
    void warmUpAndASpikeAreNotGrowth() {
        assertThat(growthOf(i -> new Footprint(Math.min(i, 15) * 5_000_000L, 0, i == 59 ? 200 : 20, 30)))
                .isEmpty();
    }

    @Test
    void aSmallLeakInEveryRoundIsNamed() {
        assertThat(growthOf(i -> new Footprint(i * 300_000L, 0, 20, 30)))
                .containsExactly("heap bytes GREW from 9000000 to 15000000");
        assertThat(growthOf(i -> new Footprint(0, i * 300_000L, 20 + i, 30 + i)))
                .containsExactly(
                        "direct bytes GREW from 9000000 to 15000000",
                        "threads GREW from 50 to 70",
                        "file descriptors GREW from 60 to 80");
    }
}
