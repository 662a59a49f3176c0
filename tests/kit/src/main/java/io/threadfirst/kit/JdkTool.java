package io.threadfirst.kit;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A program of this JDK, such as {@code java}, running in a process of its own. */
public final class JdkTool implements AutoCloseable {
    static final String OUTPUT = "output.txt";

    private final Process process;
    private final Path output;

    /** Runs a tool to its end, which must be a success, and returns its output. */
    public static String run(Path folder, String name, String... arguments) throws InterruptedException, IOException {
        try (JdkTool tool = new JdkTool(folder, name, arguments)) {
            assertThat(tool.exitCode()).as("%s: %s", name, tool.output()).isZero();
            return tool.output();
        }
    }

    /** Starts a tool in a folder, which also takes its output. */
    public JdkTool(Path folder, String name, String... arguments) throws IOException {
        output = folder.resolve(OUTPUT);
        List<String> command = new ArrayList<>(List.of(arguments));
        // These JVMs end before the optimizing compiler would repay the CPU that it takes.
        command.add(0, (name.equals("java") ? "" : "-J") + "-XX:TieredStopAtLevel=1");
        command.add(0, Path.of(System.getProperty("java.home"), "bin", name).toString());
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
    }

    /** Returns the standard output and error so far, less the JDK's own warnings about the servers' use of Unsafe. */
    public String output() throws IOException {
        return Files.readString(output).replaceAll("(?m)^WARNING: .*\\R", "");
    }

    public void awaitOutput(String text) {
        eventually(() -> assertThat(output()).contains(text));
    }

    /** Sends SIGTERM, which the JVM treats as it does Ctrl-C. */
    public void interrupt() {
        process.toHandle().destroy();
    }

    public int exitCode() throws InterruptedException, IOException {
        assertThat(process.waitFor(60, TimeUnit.SECONDS))
                .as("exited, after: %s", output())
                .isTrue();
        return process.exitValue();
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
