package io.threadfirst.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @TempDir
    Path directory;

    private void save(String row, double ours, String peer, double theirs) throws IOException {
        Result result = new Result("Some machine.", "Jetty 1");
        result.addRound("ours", Map.of("throughput", ours));
        result.addRound(peer, Map.of("throughput", theirs));
        new Report(directory).save(Suite.row(Suite.all(), row), result);
    }

    @Test
    void separateRunsAddUpAndARerunReplacesItsRow() throws IOException {
        save("burst-100x1", 1, "tomcat", 1);
        save("jetty-3", 1234.5, "stock", 2469);
        save("burst-100x1", 6, "jdk", 2);

        assertThat(new Report(directory).write(Suite.all()))
                .content(UTF_8)
                .contains("| 6 | 2 | **3×** jdk (3–3) |\n")
                .contains("| 1,230 | 2,470 | **0.5×** stock (0.5–0.5) |\n")
                .contains("Some machine. On Jetty 1.")
                .doesNotContain("tomcat", "Incidents");
        assertThat(directory.resolve("headline.svg")).doesNotExist();
    }

    @Test
    void anIncidentIsSpreadOverTablesThatHaveNoEmptyColumn() throws IOException {
        Result result = new Result("Some machine.", "Jetty 1");
        result.addRound("netty", Map.of("served in time", 89.0, "normal again", Double.POSITIVE_INFINITY));
        result.addRound("vegas", Map.of("served in time", 97.0, "normal again", 0.0));
        new Report(directory).save(Suite.row(Suite.all(), "db-3x"), result);

        assertThat(new Report(directory).write(Suite.all()))
                .content(UTF_8)
                .containsSubsequence(
                        "#### Served",
                        "| work | figure | netty | vegas |\n",
                        "| 89 | 97 |\n",
                        "#### Refusals and recovery",
                        "| ∞ | 0 |\n");
    }

    @Test
    void aReferenceAddsOnlyItsRatio() throws IOException {
        save("jetty-64", 3, "none", 4);

        assertThat(new Report(directory).write(Suite.all()))
                .content(UTF_8)
                .contains("| 3 | 4 |  |\n|  |  |  |  | **0.75×** none (0.75–0.75) |\n")
                .doesNotContain("virtual");
    }

    @Test
    void theHeadlineShowsOurWorstServerAndTheBestStockOne() throws IOException {
        Result result = new Result("Some machine.", "Jetty 1");
        Map.of("jetty", 91.0, "netty", 82.0, "jetty-stock", 13.0, "netty-stock", 24.0, "vegas", 75.0)
                .forEach((contender, share) -> result.addRound(contender, Map.of("served in time", share)));
        new Report(directory).save(Suite.row(Suite.all(), "db-3x"), result);

        new Report(directory).write(Suite.all());

        assertThat(directory.resolve("headline.svg"))
                .content(UTF_8)
                .containsSubsequence("Three times what the database can do", ">82<", ">24<", ">n/a<", ">75<")
                .doesNotContain(">91<", ">13<", "NaN", "Load that fits");
    }

    @Test
    void noTwoRowsShareAFile() {
        assertThat(Suite.all()).flatMap(Suite::rows).map(Row::id).doesNotHaveDuplicates();
    }
}
