package io.threadfirst.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int run(String... args) {
        return Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(args);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tomcat                                     | commands: jetty, undertow, netty
            jetty --threads 4                          | --threads
            jetty --port                               | --port
            jetty --port eighty                        | eighty
            jetty --port 70000                         | --port 70000: must be from 0 to 65535
            undertow --max-threads 0                   | --max-threads 0
            undertow --min-threads -1                  | --min-threads -1
            undertow --min-threads 50 --max-threads 20 | minThreads (50) exceeds maxThreads (20)
            netty --queue-capacity -1                  | --queue-capacity -1
            netty --max-wait-ms -5                     | --max-wait-ms -5
            netty --backend localhost:9                | --backend localhost:9
            netty --backend ftp://localhost/           | --backend ftp://localhost/
            compare tomcat                             | tomcat
            compare jetty netty                        | netty
            soak tomcat                                | tomcat
            soak --minutes 0                           | --minutes 0
            """)
    void aBadCommandLineGetsOneLineThatNamesTheProblem(String commandLine, String problem) {
        assertThat(run(commandLine.split(" "))).isEqualTo(2);

        assertThat(err.toString()).hasLineCount(1).startsWith("error: ").contains(problem);
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void noCommandListsTheCommands() {
        assertThat(run()).isEqualTo(2);

        assertThat(err.toString()).hasLineCount(1).contains("jetty, undertow, netty");
    }

    @Test
    void aLineBreakInAnArgumentStaysOnTheOneLine() {
        assertThat(run("jetty", "--port", "80\n80")).isEqualTo(2);

        assertThat(err.toString()).hasLineCount(1);
    }

    @Test
    void aChartThatCannotBeWrittenIsRefusedBeforeTheComparison(@TempDir Path folder) {
        String file = folder.resolve("missing/chart.svg").toString();

        assertThat(run("compare", "--chart", file)).isEqualTo(1);

        assertThat(err.toString()).hasLineCount(1).contains(file);
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void helpShowsEveryFlag() {
        assertThat(run("netty", "--help")).isZero();

        assertThat(out.toString())
                .contains("--port", "--min-threads", "--max-threads", "--queue-capacity", "--max-wait-ms", "--backend");
    }
}
