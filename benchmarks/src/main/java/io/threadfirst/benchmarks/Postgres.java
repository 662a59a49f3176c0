package io.threadfirst.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A PostgreSQL server in a temporary directory, on a free loopback port. It ends with this JVM at the latest. */
final class Postgres implements Closeable {
    private static final Path DEBIAN_VERSIONS = Path.of("/usr/lib/postgresql");
    /** PostgreSQL refuses to run as root. */
    private static final String STAND_IN = "nobody";

    private final boolean root = "root".equals(System.getProperty("user.name"));
    private final String password = UUID.randomUUID().toString();
    private final Path programs;
    private final Path home;
    private final int port;

    private Postgres(Path programs) throws IOException {
        this.programs = programs;
        home = Files.createTempDirectory("threadfirst-postgres");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
    }

    static Postgres start() throws IOException {
        Postgres postgres = new Postgres(programs(DEBIAN_VERSIONS));
        Runtime.getRuntime().addShutdownHook(new Thread(postgres::close));
        postgres.createAndStart();
        return postgres;
    }

    static Path programs(Path versions) throws IOException {
        try (Stream<Path> installed = Files.isDirectory(versions) ? Files.list(versions) : Stream.empty()) {
            return installed
                    .map(version -> version.resolve("bin"))
                    .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                    .max(Comparator.naturalOrder())
                    .orElseThrow(() -> new IOException(
                            "PostgreSQL is not installed in " + versions + " (Debian: apt install postgresql)"));
        }
    }

    String jdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=bench&password=" + password;
    }

    private synchronized void createAndStart() throws IOException {
        Path passwordFile = Files.writeString(home.resolve("password"), password);
        if (root) {
            var owner = home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(STAND_IN);
            Files.setOwner(home, owner);
            Files.setOwner(passwordFile, owner);
        }
        run("initdb", "--username=bench", "--pwfile=password", "--auth=scram-sha-256", "--no-locale", "--no-sync");
        Files.writeString(
                home.resolve("data/postgresql.conf"),
                "listen_addresses = '127.0.0.1'\nport = " + port + "\nunix_socket_directories = ''\n",
                StandardOpenOption.APPEND);
        run("pg_ctl", "start", "--wait", "--log=log");
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(
                root ? List.of("setpriv", "--reuid=" + STAND_IN, "--regid=nogroup", "--clear-groups") : List.of());
        command.addAll(List.of(programs.resolve(program).toString(), "--pgdata=" + home.resolve("data")));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + " failed: " + output.strip().replaceAll("\\s+", " "));
        }
    }

    @Override
    public synchronized void close() {
        if (!Files.exists(home)) {
            return;
        }
        try {
            if (Files.exists(home.resolve("data/postmaster.pid"))) {
                run("pg_ctl", "stop", "--wait", "--mode=immediate");
            }
            try (Stream<Path> files = Files.walk(home)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
