package io.threadfirst.recipes.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class UnsupportedServersTest {
    @EnableAutoConfiguration
    static class Application {}

    private static List<String> ourLines(String type, CapturedOutput output) {
        new SpringApplicationBuilder(Application.class)
                .properties(
                        "spring.main.web-application-type=" + type,
                        "spring.main.banner-mode=off",
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "logging.level.root=warn")
                .run()
                .close();
        return output.getAll()
                .lines()
                .filter(line -> line.contains("ThreadFirst"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"servlet, Apache Tomcat", "reactive, WebFlux"})
    void oneLineSaysThatNothingIsProtected(String type, String server, CapturedOutput output) {
        assertThat(ourLines(type, output))
                .singleElement()
                .asString()
                .contains("WARN", "ThreadFirst protects nothing on " + server);
    }

    @Test
    void withoutAServerThereIsNothingToSay(CapturedOutput output) {
        assertThat(ourLines("none", output)).isEmpty();
    }
}
