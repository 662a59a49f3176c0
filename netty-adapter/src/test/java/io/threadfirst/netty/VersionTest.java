package io.threadfirst.netty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.Channel;
import io.threadfirst.ThreadFirstExecutor;
import java.io.File;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads the adapter again, over a transport jar that claims another version. */
class VersionTest {
    @TempDir
    Path jar;

    @ParameterizedTest
    @ValueSource(strings = {"4.0.56.Final", "4.1.68.Final", "4.1.109.Final"})
    void anOlderNettyIsRefusedByName(String version) {
        assertThatThrownBy(() -> useOn(version))
                .rootCause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessage("ThreadFirst needs Netty 4.1.110 or later, but found netty-transport " + version);
    }

    @ParameterizedTest
    @ValueSource(strings = {"4.1.110.Final", "4.2.7.Final", "in-house"})
    void anyOtherIsAccepted(String version) throws Exception {
        assertThat(useOn(version)).isNotNull();
    }

    private Object useOn(String version) throws Exception {
        try (InputStream channel = Channel.class.getResourceAsStream("Channel.class")) {
            Files.copy(
                    channel,
                    Files.createDirectories(jar.resolve("io/netty/channel")).resolve("Channel.class"));
        }
        Files.writeString(
                Files.createDirectory(jar.resolve("META-INF")).resolve("io.netty.versions.properties"),
                "netty-transport.version=" + version);
        List<URL> classPath = new ArrayList<>(List.of(jar.toUri().toURL()));
        for (String entry : List.of(System.getProperty("java.class.path").split(File.pathSeparator))) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Class<?> executor = loader.loadClass(ThreadFirstExecutor.class.getName());
            Object builder = executor.getMethod("builder", String.class).invoke(null, "test");
            try (AutoCloseable pool =
                    (AutoCloseable) builder.getClass().getMethod("build").invoke(builder)) {
                return loader.loadClass(ThreadFirstNetty.class.getName())
                        .getMethod("group", executor)
                        .invoke(null, pool);
            }
        }
    }
}
