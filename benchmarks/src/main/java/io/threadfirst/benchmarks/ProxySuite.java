package io.threadfirst.benchmarks;

import io.threadfirst.GateOptions;
import io.threadfirst.loadkit.Calls;
import io.threadfirst.loadkit.Extra;
import io.threadfirst.loadkit.Flavour;
import io.threadfirst.loadkit.Load;
import io.threadfirst.loadkit.Pooling;
import io.threadfirst.loadkit.TestServer;
import io.threadfirst.loadkit.Work;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;

/** One instance of each server behind HAProxy, all overloaded: the shipped configuration against one without retries. */
final class ProxySuite {
    private static final Path CONFIGURATION = Path.of("deploy", "haproxy.cfg");
    private static final Metric SERVED = Metric.more("served", "requests/s");
    private static final int DATABASE_CONNECTIONS = 4;
    private static final int QUERY_MILLIS = 100;
    private static final int CAPACITY_PER_SECOND =
            Flavour.values().length * DATABASE_CONNECTIONS * 1_000 / QUERY_MILLIS;
    private static final Duration CLIENT_TIMEOUT = Duration.ofSeconds(5);
    private static final String HEALTH_PATH = "/health";

    private static final Extra EXEMPT_HEALTH_CHECK = new Extra() {
        @Override
        public GateOptions getGateOptions() {
            return GateOptions.defaults().withExemptPaths(HEALTH_PATH);
        }
    };

    private ProxySuite() {}

    static Suite create() {
        Row row = Row.of(
                        "haproxy-retries",
                        "HAProxy before three instances, at twice their capacity",
                        List.of(Contender.OURS, Contender.peer("no-retries")),
                        contender ->
                                millis -> measure(contender.equals(Contender.OURS.id()), Duration.ofMillis(millis)),
                        SERVED)
                .sharedBy(2)
                .inQuickMode(false);
        Suite.Pace pace = new Suite.Pace(0, 0, 3, 10_000);
        return new Suite("proxy", "Behind a proxy", List.of(row), pace, pace);
    }

    private static Map<String, Double> measure(boolean retries, Duration duration) throws Exception {
        List<TestServer> instances = new ArrayList<>();
        try {
            for (Flavour flavour : Flavour.values()) {
                instances.add(TestServer.start(flavour, Pooling.OURS, createDatabase(), EXEMPT_HEALTH_CHECK));
            }
            int port = findFreePort();
            Process haproxy = startHaproxy(port, instances, retries);
            try {
                awaitListening(haproxy, port);
                Calls calls = Load.withPatience(CLIENT_TIMEOUT)
                        .phase(duration, 2 * CAPACITY_PER_SECOND, "/query")
                        .run(port);
                // What is served after the load only shows how long the queues were.
                int servedCount = calls.served()
                        .where(call -> call.endNanos() < duration.toNanos())
                        .count();
                return Map.of(SERVED.key(), servedCount * 1e3 / (double) duration.toMillis());
            } finally {
                haproxy.destroyForcibly().waitFor();
            }
        } finally {
            for (TestServer instance : instances) {
                instance.close();
            }
        }
    }

    private static Work createDatabase() {
        Semaphore connections = new Semaphore(DATABASE_CONNECTIONS, true);
        return path -> {
            if (!path.equals(HEALTH_PATH)) {
                connections.acquireUninterruptibly();
                Work.sleepIfAsked(Work.SLEEP + QUERY_MILLIS);
                connections.release();
            }
        };
    }

    private static int findFreePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static Process startHaproxy(int port, List<TestServer> instances, boolean retries) throws IOException {
        Path directory = ContenderJvm.resultsDirectory();
        Path configuration = retries
                ? CONFIGURATION
                : Files.writeString(
                        directory.resolve("no-retries.cfg"),
                        Files.readString(CONFIGURATION).replace("retry-on 425", "retry-on none"));
        ProcessBuilder command = new ProcessBuilder("haproxy", "-db", "-f", configuration.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        directory.resolve("haproxy.log").toFile()));
        command.environment().put("LISTEN", "127.0.0.1:" + port);
        for (int i = 0; i < instances.size(); i++) {
            command.environment()
                    .put("APP" + (i + 1), "127.0.0.1:" + instances.get(i).port());
        }
        return command.start();
    }

    private static void awaitListening(Process haproxy, int port) throws IOException, InterruptedException {
        while (haproxy.isAlive()) {
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
                return;
            } catch (ConnectException notListeningYet) {
                Thread.sleep(10);
            }
        }
        throw new IOException("HAProxy exited with code " + haproxy.exitValue() + "; see haproxy.log");
    }
}
