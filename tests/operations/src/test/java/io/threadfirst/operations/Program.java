package io.threadfirst.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The programs that these tests need. Without one its tests are skipped, or fail under {@code -Dprograms.required}. */
enum Program {
    HAPROXY,
    PROMTOOL;

    /** Tests run in their module's folder. */
    static final Path DEPLOY = Path.of("../../deploy").toAbsolutePath().normalize();

    /** Returns where the program is, or ends the test. */
    Path require() {
        String name = name().toLowerCase(Locale.ROOT);
        Optional<Path> found = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
        if (Boolean.getBoolean("programs.required")) {
            assertThat(found).as("%s on the PATH", name).isPresent();
        }
        assumeTrue(found.isPresent(), name + " is not on the PATH");
        return found.orElseThrow();
    }

    ProcessBuilder command(Path output, String... arguments) {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, require().toString());
        return new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    }

    /** Runs the program to its end, which must be a success. */
    void run(Path folder, String input, String... arguments) throws IOException, InterruptedException {
        Path output = folder.resolve("output.txt");
        Process process = command(output, arguments)
                .redirectInput(
                        Files.writeString(folder.resolve("input.txt"), input).toFile())
                .start();
        try {
            int exitCode = process.waitFor();
            assertThat(exitCode).as(Files.readString(output)).isZero();
        } finally {
            process.destroyForcibly();
        }
    }
}
