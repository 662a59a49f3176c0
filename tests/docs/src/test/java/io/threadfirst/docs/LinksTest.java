package io.threadfirst.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {
    @ParameterizedTest
    @MethodSource("io.threadfirst.docs.Page#all")
    void everyRelativeLinkResolves(Page page) throws IOException {
        for (String target : page.linkTargets()) {
            URI link = URI.create(target);
            if (link.isAbsolute()) {
                continue;
            }
            Path file = link.getPath().isEmpty() ? page.file() : page.file().resolveSibling(link.getPath());
            assertThat(file).as("%s links to %s", page, target).exists();
            if (link.getFragment() != null && link.getPath().matches("|.*\\.md")) {
                assertThat(Page.read(file).anchors())
                        .as("%s links to %s", page, target)
                        .contains(link.getFragment());
            }
        }
    }
}
