package io.threadfirst.netty;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.JdkTool;
import java.io.File;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles the programs in {@code resources/modular}, and runs each with only the jars that it needs: on the module path, and
 * on the class path.
 */
@Tag("slow")
class ModulePathTest {
    private static final String TCP =
            "threadfirst threadfirst.netty netty.common netty.buffer netty.resolver netty.transport";
    private static final String HTTP1 = TCP + " netty.codec netty.codec.http netty.handler netty.transport.unix.common";
    private static final String HTTP2 = HTTP1 + " netty.codec.http2";

    @TempDir
    Path folder;

    @Test
    void onlyThePublicPackageIsExported() {
        ModuleDescriptor adapter = ModuleFinder.of(Path.of(locate("threadfirst.netty")))
                .find("io.threadfirst.netty")
                .orElseThrow()
                .descriptor();

        assertThat(adapter.exports())
                .extracting(ModuleDescriptor.Exports::source)
                .containsExactly("io.threadfirst.netty");
    }

    @Test
    void plainTcpNeedsNoCodec() throws Exception {
        assertAnswers("Tcp", "", TCP, folder.toString());
    }

    @Test
    void http1NeedsNoHttp2() throws Exception {
        assertAnswers("Http1", "requires io.netty.codec.http;", HTTP1, folder.toString());
    }

    @Test
    void http1WorksWithHttp2LeftOnTheClassPath() throws Exception {
        assertAnswers("Http1", "requires io.netty.codec.http;", HTTP1, locate("netty.codec.http2"));
    }

    @Test
    void http2Works() throws Exception {
        assertAnswers(
                "Http2", "requires io.netty.codec.http; requires io.netty.codec.http2;", HTTP2, folder.toString());
    }

    private void assertAnswers(String program, String requires, String modules, String classPath) throws Exception {
        Path sources = Path.of(getClass().getResource("/modular").toURI());
        Path descriptor = Files.writeString(
                folder.resolve("module-info.java"), "module probe { requires io.threadfirst.netty; " + requires + " }");
        String classes = folder.resolve("classes").toString();
        String modulePath =
                Stream.of(modules.split(" ")).map(ModulePathTest::locate).collect(joining(File.pathSeparator));
        String server = sources.resolve("Server.java").toString();
        String main = sources.resolve(program + ".java").toString();
        JdkTool.run(folder, "javac", "-p", modulePath, "-d", classes, descriptor.toString(), server, main);

        String jars = modulePath + File.pathSeparator + classes;
        assertRuns("-p", jars, "-cp", classPath, "-m", "probe/modular." + program);
        assertRuns("-cp", jars + File.pathSeparator + classPath, "modular." + program);
    }

    private void assertRuns(String... arguments) throws Exception {
        assertThat(JdkTool.run(folder, "java", arguments))
                .contains("answered by probe-")
                .doesNotContain("Error");
    }

    /** Returns the entry of this test's class path that is the module {@code io.<name>}. */
    private static String locate(String name) {
        List<String> entries = List.of(System.getProperty("java.class.path").split(File.pathSeparator));
        return entries.stream()
                .filter(entry ->
                        ModuleFinder.of(Path.of(entry)).find("io." + name).isPresent())
                .findFirst()
                .orElseThrow(() -> new AssertionError("no module io." + name + " in " + entries));
    }
}
