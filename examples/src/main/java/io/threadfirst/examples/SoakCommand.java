package io.threadfirst.examples;

import io.threadfirst.PoolStats;
import io.threadfirst.ThreadFirstExecutor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Puts waves of load through the example servers, in a JVM with little memory, and measures that in the lulls. */
@Command(description = "Check that a server leaks nothing under waves of load. Needs wrk and h2load.")
final class SoakCommand extends Subcommand {
    private static final long MEMORY_BYTES = 256 << 20;
    private static final int UPLOAD_BYTES = 500_000;
    private static final int MIN_THREADS = 4;
    private static final int MAX_ROUNDS_BETWEEN_LULLS = 5;
    /** Longer than the 15 s for which an adapter keeps the idle threads of its own lanes. */
    private static final Duration LULL = Duration.ofSeconds(17);

    private static final String ROW = "%6s %10s %10s %7s %9s %10s %8s %6s%n";

    @Parameters(paramLabel = "SERVER", description = "${COMPLETION-CANDIDATES}. Default: each in turn.")
    List<ServerKind> servers = List.of(ServerKind.values());

    @Option(names = "--minutes", paramLabel = "N", description = "For each server. Default: 10.")
    int minutes = 10;

    @Override
    public Integer call() throws Exception {
        checkRange("--minutes", minutes, 1, 10_000);
        Wave.checkTools();
        return Runtime.getRuntime().maxMemory() > MEMORY_BYTES ? inSmallJvm() : inThisJvm();
    }

    /** Without an option of its own, direct memory has the heap's limit. */
    private int inSmallJvm() throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + MEMORY_BYTES,
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "soak",
                "--minutes=" + minutes));
        servers.forEach(kind -> command.add(kind.toString()));
        Process jvm = new ProcessBuilder(command).inheritIO().start();
        Runtime.getRuntime().addShutdownHook(new Thread(jvm::destroy));
        return jvm.waitFor() == ExitCode.OK ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private int inThisJvm() throws Exception {
        Path body = Files.write(Files.createTempFile("soak", ".bin"), new byte[UPLOAD_BYTES]);
        body.toFile().deleteOnExit();
        // Shedding, and clients that leave, are the point here.
        Logs.showOnlyErrors();
        boolean allFlat = true;
        for (ServerKind kind : servers) {
            out().printf("Soaking %s for %d min%n", kind.title(), minutes);
            List<String> growth = Growth.in(soak(kind, body));
            out().printf("%s: %s%n%n", kind.title(), growth.isEmpty() ? "flat" : String.join("; ", growth));
            allFlat &= growth.isEmpty();
        }
        return allFlat ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private List<Footprint> soak(ServerKind kind, Path body) throws Exception {
        ThreadFirstExecutor pool = ThreadFirstExecutor.builder("soak")
                .minThreads(MIN_THREADS)
                .maxThreads(64)
                .queueCapacity(200)
                .keepAlive(Duration.ofMillis(200))
                .maxQueueWait(Duration.ofMillis(250))
                .build();
        List<Footprint> lulls = new ArrayList<>();
        try (pool;
                SoakCycle cycle = new SoakCycle(kind, pool, body)) {
            out().printf(ROW, "time", "served", "shed", "cut off", "heap MB", "direct MB", "threads", "files");
            long began = System.nanoTime();
            long seconds = 0;
            while (seconds < TimeUnit.MINUTES.toSeconds(minutes) || lulls.size() < Growth.MIN_SAMPLES) {
                cycle.run(Math.min(minutes, MAX_ROUNDS_BETWEEN_LULLS));
                Thread.sleep(LULL.toMillis());
                PoolStats stats = checkAtRest(pool);
                Footprint footprint = Footprint.settled();
                lulls.add(footprint);
                seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began);
                print(seconds, stats, footprint);
            }
        }
        return lulls;
    }

    private static PoolStats checkAtRest(ThreadFirstExecutor pool) throws CommandFailure {
        PoolStats stats = pool.stats();
        long pending = stats.busy()
                + stats.backlog()
                + stats.channelBacklog()
                + stats.pausedChannels()
                + stats.bufferedBytes();
        if (pending > 0 || stats.threads() > MIN_THREADS) {
            pool.shutdownNow();
            throw new CommandFailure(
                    "the pool is not at rest %d s after the load: %s, channelBacklog=%d, pausedChannels=%d, bufferedBytes=%d"
                            .formatted(
                                    LULL.toSeconds(),
                                    stats,
                                    stats.channelBacklog(),
                                    stats.pausedChannels(),
                                    stats.bufferedBytes()));
        }
        return stats;
    }

    private void print(long seconds, PoolStats stats, Footprint footprint) {
        out().printf(
                        ROW,
                        "%d:%02d".formatted(seconds / 60, seconds % 60),
                        stats.completed(),
                        stats.shed(),
                        stats.clientTimeouts(),
                        "%.1f".formatted(footprint.heapBytes() / 1e6),
                        "%.1f".formatted(footprint.directBytes() / 1e6),
                        footprint.threads(),
                        footprint.fileDescriptors());
    }
}
