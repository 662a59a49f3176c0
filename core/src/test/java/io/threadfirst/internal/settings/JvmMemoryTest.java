package io.threadfirst.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JvmMemoryTest {
    @ParameterizedTest
    @CsvSource({
        "-Xss1m, 2147483648",
        "-XX:MaxDirectMemorySize=10M, 10485760",
        "-XX:MaxDirectMemorySize=1g, 1073741824",
        "-XX:MaxDirectMemorySize=512k, 524288",
        "-XX:MaxDirectMemorySize=1000000, 1000000",
        "-XX:MaxDirectMemorySize=1T, 2147483648",
        "-XX:MaxDirectMemorySize=0, 2147483648",
        "-XX:MaxDirectMemorySize=1m -XX:MaxDirectMemorySize=2m, 2097152"
    })
    void theLowerOfHeapAndDirectMemoryCounts(String options, long limit) {
        assertThat(JvmMemory.limit(2L << 30, List.of(options.split(" ", -1)))).isEqualTo(limit);
    }
}
