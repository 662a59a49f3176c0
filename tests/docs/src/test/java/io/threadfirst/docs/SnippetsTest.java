package io.threadfirst.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SnippetsTest {
    /** Literals are matched, as group 1, so that what looks like a comment inside one is kept. */
    private static final Pattern LITERAL_OR_COMMENT = Pattern.compile(
            "(\"{3}.*?\"{3}|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+')|//[^\n]*|/\\*.*?\\*/",
            Pattern.DOTALL);

    private static final List<String> SOURCES = new ArrayList<>();

    @BeforeAll
    static void readSources() throws IOException {
        PathMatcher compiled = Page.REPOSITORY.getFileSystem().getPathMatcher("glob:**/src/{main,test}/java/**.java");
        try (var files = Files.walk(Page.REPOSITORY)) {
            for (Path file : files.filter(compiled::matches).toList()) {
                SOURCES.add(code(Files.readString(file)));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("io.threadfirst.docs.Page#all")
    void everyJavaBlockIsInACompiledSourceFile(Page page) {
        assertThat(page.javaBlocks())
                .filteredOn(block -> !isCompiled(block))
                .as("Java blocks of %s that are in no source file", page)
                .isEmpty();
    }

    @Test
    void codeInACommentIsNotCompiled() {
        assertThat(code("a(); /** b(); */ c(\"/d/*\", '\"'); // e(\"*/\");\n f();"))
                .isEqualTo("a();c(\"/d/*\",'\"');f();");
    }

    private static boolean isCompiled(String block) {
        String code = code(block);
        return SOURCES.stream().anyMatch(source -> source.contains(code));
    }

    private static String code(String java) {
        return LITERAL_OR_COMMENT.matcher(java).replaceAll("$1").replaceAll("\\s+", "");
    }
}
