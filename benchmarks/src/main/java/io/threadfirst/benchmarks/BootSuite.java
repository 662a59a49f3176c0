package io.threadfirst.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One Spring Boot application, with the starter and without it. */
final class BootSuite {
    private static final Pattern VERSIONED_JAR =
            Pattern.compile("(spring-boot|jetty-server|undertow-core)-(\\d.*)\\.jar");

    private static final Path OWN = Path.of("benchmarks", "target");

    private BootSuite() {}

    static Suite create() {
        List<Row> rows = List.of(
                row("3-jetty", "Boot 3.5 on Jetty"),
                row("3-undertow", "Boot 3.5 on Undertow"),
                row("4-jetty", "Boot 4 on Jetty"));
        // Spring MVC takes the compiler far longer than a bare server does.
        Suite.Pace full = new Suite.Pace(46_000, 0, 4, 2000);
        return new Suite("boot", "Spring Boot", rows, full, new Suite.Pace(16_000, 0, 3, 1000));
    }

    private static Row row(String id, String stack) {
        Probe.Factory none = contender -> {
            throw new IllegalStateException("the application is its own probe");
        };
        return Row.of(
                        "boot-" + id,
                        stack + ": a JSON controller and an access log, 64 connections",
                        ServerSuite.PAIR,
                        none,
                        ServerSuite.THROUGHPUT)
                .drivenBy(ServerSuite.wrk("/orders/17", 64))
                .running(new Application(Path.of("tests", "frameworks", "spring-boot-" + id)))
                .inQuickMode(false);
    }

    /** Borrows the libraries of the module that tests the starter on this stack. {@code benchmarks/run} lists them. */
    private record Application(Path module) implements Program {
        @Override
        public List<String> arguments(Contender contender) throws IOException {
            Stream<Path> jars = jars().filter(jar ->
                    contender.equals(Contender.OURS) || !name(jar).startsWith("threadfirst-"));
            // Not the benchmarks' jar, whose manifest would add every other server.
            String classPath = Stream.concat(Stream.of(OWN.resolve("classes"), OWN.resolve("boot/jspecify.jar")), jars)
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator));
            return List.of("-cp", classPath, "io.threadfirst.benchmarks.boot.Orders");
        }

        @Override
        public String versions() throws IOException {
            return jars().map(jar -> VERSIONED_JAR.matcher(name(jar)))
                    .filter(Matcher::matches)
                    .map(jar -> jar.group(1) + " " + jar.group(2))
                    .collect(Collectors.joining(" with "));
        }

        private Stream<Path> jars() throws IOException {
            Path list = module.resolve("target/runtime.classpath");
            if (!Files.exists(list)) {
                throw new IOException(list + " is missing: start this row with benchmarks/run");
            }
            return Stream.of(Files.readString(list).strip().split(File.pathSeparator))
                    .map(Path::of);
        }

        private static String name(Path jar) {
            return String.valueOf(jar.getFileName());
        }
    }
}
