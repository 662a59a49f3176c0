package io.threadfirst.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class MapTest {
    private static final Pattern CLASS_NAME = Pattern.compile("`([A-Z]\\w+)`");

    @Test
    void theArchitectureMapNamesEveryFileOfTheLibraryAndNoOther() throws IOException {
        Set<String> files = new TreeSet<>();
        for (String module : List.of(
                "core",
                "jetty-adapter",
                "undertow-adapter",
                "netty-adapter",
                "integrations/grpc",
                "integrations/spring-boot-starter")) {
            try (var paths = Files.walk(Page.REPOSITORY.resolve(module + "/src/main/java"))) {
                paths.map(path -> path.getFileName().toString())
                        .filter(name -> name.matches("\\w+\\.java"))
                        .forEach(name -> files.add(name.replace(".java", "")));
            }
        }
        String page = Files.readString(Page.REPOSITORY.resolve("docs/architecture.md"));
        String map = page.substring(page.indexOf("\n## Map"), page.indexOf("\n## Tests"));

        assertThat(CLASS_NAME.matcher(map).results().map(name -> name.group(1))).hasSameElementsAs(files);
    }
}
