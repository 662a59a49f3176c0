package io.threadfirst.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchmarksTest {
    @ParameterizedTest
    @CsvSource({
        "sever, no suite is named sever",
        "--rounds=0, --rounds (0) must be at least 1",
        "--at-once=0, --at-once (0) must be at least 1",
        "--rows=burst, --rows burst selects nothing",
        "--contenders=tomkat, --contenders tomkat is in none of the selected rows"
    })
    void aBadArgumentIsNamed(String argument, String message) {
        StringWriter errors = new StringWriter();

        int exit = Benchmarks.commandLine().setErr(new PrintWriter(errors)).execute("--list", argument);

        assertThat(exit).isEqualTo(1);
        assertThat(errors.toString()).startsWith(message).hasLineCount(1);
    }
}
