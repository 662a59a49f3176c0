package io.threadfirst.benchmarks;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresTest {
    @Test
    void withoutTheServerPackageItSaysWhatToInstall(@TempDir Path versions) throws IOException {
        Files.createDirectories(versions.resolve("15/bin"));

        for (Path place : new Path[] {versions, versions.resolve("missing")}) {
            assertThatIOException()
                    .isThrownBy(() -> Postgres.programs(place))
                    .withMessageContaining("apt install postgresql");
        }
    }
}
