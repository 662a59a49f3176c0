package io.threadfirst.examples;

import io.threadfirst.PoolBuilder;
import io.threadfirst.ThreadFirstExecutor;
import java.io.PrintWriter;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs one example server until the process is told to end. */
@Command(sortOptions = false, sortSynopsis = false)
final class ServeCommand extends Subcommand {
    private final ServerKind kind;

    @Option(names = "--port", paramLabel = "N", description = "0 picks a free one. Default: 8080.")
    int port = 8080;

    @Option(names = "--min-threads", paramLabel = "N", description = "Threads that stay when idle. Default: 10.")
    @Nullable
    Integer minThreads;

    @Option(names = "--max-threads", paramLabel = "N", description = "Handlers that run at once. Default: 200.")
    @Nullable
    Integer maxThreads;

    @Option(names = "--queue-capacity", paramLabel = "N", description = "Requests that may wait. Default: 10000.")
    @Nullable
    Integer queueCapacity;

    @Option(names = "--max-wait-ms", paramLabel = "N", description = "How long a request may wait. Default: 10000.")
    @Nullable
    Long maxWaitMillis;

    @Option(names = "--backend", paramLabel = "URL", description = "What /backend calls. Default: a WireMock.")
    @Nullable
    URI backend;

    ServeCommand(ServerKind kind) {
        this.kind = kind;
    }

    @Override
    public Integer call() throws Exception {
        checkRange("--port", port, 0, 65_535);
        apply("--backend", backend, HttpRequest::newBuilder);
        ThreadFirstExecutor pool = pool();
        // WireMock has no state to save, so it simply ends with the process, after the drain that may still need it.
        URI service = backend == null ? SlowBackend.start().uri("/") : backend;
        RunningServer server = listen(pool, new Routes(pool, new BackendClient(service)));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> drain(server, pool), "drain"));
        greet(server, pool);
        Thread.currentThread().join();
        return 0;
    }

    private ThreadFirstExecutor pool() {
        PoolBuilder builder = ThreadFirstExecutor.builder("example");
        apply("--min-threads", minThreads, builder::minThreads);
        apply("--max-threads", maxThreads, builder::maxThreads);
        apply("--queue-capacity", queueCapacity, builder::queueCapacity);
        apply("--max-wait-ms", maxWaitMillis, millis -> builder.maxQueueWait(Duration.ofMillis(millis)));
        try {
            return builder.build();
        } catch (IllegalArgumentException conflict) {
            throw badUsage(conflict.getMessage());
        }
    }

    /** Leaves the checking of a flag to the setting that it stands for, and names the flag if that refuses. */
    private <T> void apply(String flag, @Nullable T value, Consumer<T> setting) {
        try {
            if (value != null) {
                setting.accept(value);
            }
        } catch (IllegalArgumentException refused) {
            throw badUsage(flag + " " + value + ": " + refused.getMessage());
        }
    }

    private RunningServer listen(ThreadFirstExecutor pool, Routes routes) throws Exception {
        InetSocketAddress address = RunningServer.loopback(port);
        try {
            return kind.start(pool, address, routes);
        } catch (Exception failure) {
            // Each server wraps the BindException in its own way.
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                if (cause instanceof BindException) {
                    throw new CommandFailure(
                            "cannot listen on %s:%s: %s (choose another with --port)"
                                    .formatted(address.getAddress().getHostAddress(), port, cause.getMessage()),
                            failure);
                }
            }
            throw failure;
        }
    }

    private void greet(RunningServer server, ThreadFirstExecutor pool) {
        String greeting = """
                %1$s is listening on %2$s
                Pool: %3$s to %4$s threads; %5$s requests may wait, for %6$s ms each

                Try:
                  curl %2$s/hello
                  curl '%2$s/sleep?ms=500'
                  curl %2$s/backend
                  curl %2$s/health
                  curl %2$s/stats
                  curl %2$s/metrics
                Watch the pool grow:
                  for i in $(seq 50); do curl -s '%2$s/sleep?ms=3000' & done; sleep 1; curl %2$s/stats

                Ctrl-C lets running requests finish, then stops.""";
        out().println(greeting.formatted(
                kind.title(),
                server.uri(""),
                pool.getCorePoolSize(),
                pool.getMaximumPoolSize(),
                pool.getQueueCapacity(),
                pool.getMaxQueueWait().toMillis()));
    }

    private void drain(RunningServer server, ThreadFirstExecutor pool) {
        PrintWriter out = out();
        out.println("Draining: " + pool.stats().busy() + " running");
        try {
            server.close();
        } finally {
            // The server borrowed the pool, so ending it is up to us. What still runs has outlasted the drain.
            pool.shutdownNow();
        }
        out.println("Stopped");
    }
}
