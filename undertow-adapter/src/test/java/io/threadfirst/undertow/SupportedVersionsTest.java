package io.threadfirst.undertow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SupportedVersionsTest {
    @ParameterizedTest
    @ValueSource(strings = {"2.3.12.Final", "2.3.9.Final", "2.2.37.Final", "1.4.28.Final"})
    void anOlderUndertowIsRefusedByName(String version) {
        assertThatThrownBy(() -> SupportedVersions.check(version))
                .isInstanceOf(IllegalStateException.class)
                .hasMessage("ThreadFirst needs Undertow 2.3.13 or later, but found " + version);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2.3.13.Final", "2.3.18.SP1-redhat-00001", "2.4.0.RC1", "3.0.0", "Unknown"})
    void othersAreAccepted(String version) {
        assertThatCode(() -> SupportedVersions.check(version)).doesNotThrowAnyException();
    }

    @Test
    void everyClassThatUsesReflectionIsResolvedAtStartUp() throws IOException {
        List<String> reflective = new ArrayList<>();
        try (Stream<Path> sources = Files.list(Path.of("src/main/java/io/threadfirst/undertow"))) {
            for (Path source : sources.toList()) {
                if (Files.readString(source).contains("NonPublicMembers.")) {
                    reflective.add(source.getFileName().toString().replace(".java", ""));
                }
            }
        }

        assertThat(SupportedVersions.REFLECTIVE).map(Class::getSimpleName).hasSameElementsAs(reflective);
    }
}
