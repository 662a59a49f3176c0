package io.threadfirst.recipes.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.RawHttp1;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.context.ApplicationContext;

/** The application in a JVM of its own, whose output the test reads. */
final class ForkedShop implements AutoCloseable {
    private final Process jvm;
    private final BufferedReader output;

    /** {@code main} must call {@link #announce}. */
    ForkedShop(Class<?> main, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(options));
        command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(
                List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"), main.getName()));
        jvm = new ProcessBuilder(command).redirectErrorStream(true).start();
        output = jvm.inputReader();
    }

    static void announce(ApplicationContext context) {
        System.out.println("listening on port " + Shop.portOf(context));
    }

    RawHttp1 connect() throws Exception {
        List<String> start = linesUpTo("listening on port ");
        return new RawHttp1(Integer.parseInt(start.get(start.size() - 1).replaceAll(".* ", "")));
    }

    /** Returns the next lines, of which the last has this text. */
    List<String> linesUpTo(String text) throws Exception {
        // A read cannot be interrupted, so the test's timeout needs it to be on another thread.
        var reading = CompletableFuture.supplyAsync(() -> {
            List<String> lines = new ArrayList<>();
            boolean found = output.lines().anyMatch(line -> lines.add(line) && line.contains(text));
            assertThat(found).as("a line with %s in %s", text, lines).isTrue();
            return lines;
        });
        return reading.get();
    }

    /** Sends SIGTERM, and returns the rest of the output. */
    List<String> terminate() {
        // Process.destroy would close the output too.
        jvm.toHandle().destroy();
        return output.lines().toList();
    }

    @Override
    public void close() {
        jvm.destroyForcibly();
    }
}
