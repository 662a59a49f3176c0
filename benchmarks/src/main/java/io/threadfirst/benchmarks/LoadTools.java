package io.threadfirst.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Measures throughput with {@code wrk} and {@code h2load}, which leave more of the machine to the server than a Java
 * client would. A run with errors fails, or quick refusals would pass for speed.
 */
final class LoadTools {
    private static final Pattern WRK_RATE = Pattern.compile("Requests/sec: +([\\d.]+)");
    private static final Pattern WRK_BROKEN = Pattern.compile("(connect|read|write) [1-9]");
    private static final Pattern WRK_ERRORS = Pattern.compile("Non-2xx|" + WRK_BROKEN);
    private static final Pattern WRK_ALL_REFUSED = Pattern.compile("(?s) (\\d+) requests in .*responses: \\1\\s");
    private static final Pattern H2LOAD_RATE = Pattern.compile("finished in \\S+ ([\\d.]+) req/s");
    private static final Pattern H2LOAD_ERRORS = Pattern.compile("[1-9]\\d* (failed|errored|[345]xx)");
    private static final Pattern H2LOAD_BODIES = Pattern.compile("(?s)(\\d+) succeeded.*\\((\\d+)\\) data");

    /** A tool that overruns by this much is ended, and its row fails. */
    private static final long GRACE_MILLIS = 30_000;

    private LoadTools() {}

    /** Returns requests a second over HTTP/1.1. The time is rounded up to whole seconds. */
    static double wrk(int port, String path, int connections, long millis, String... options) throws Exception {
        return wrkRate(wrkOutput(url("http", port, path), connections, millis, options));
    }

    /** As {@link #wrk}, with requests that a Lua script makes. */
    static double wrkScript(int port, String path, int connections, long millis, String lua) throws Exception {
        Path script = Files.writeString(Files.createTempFile("wrk", ".lua"), lua);
        try {
            return wrk(port, path, connections, millis, "-s", script.toString());
        } finally {
            Files.delete(script);
        }
    }

    /** As {@link #wrk}, where every status must be an error. */
    static double wrkRefusals(int port, int connections, long millis) throws Exception {
        return wrkRefusalRate(wrkOutput(url("http", port, "/"), connections, millis));
    }

    private static String wrkOutput(String url, int connections, long millis, String... options) throws Exception {
        return output("wrk", connections, millis, List.of("-d" + (millis + 999) / 1000, url), options);
    }

    /** Returns requests a second over HTTP/2. */
    static double h2load(int port, int connections, int streams, long millis) throws Exception {
        return h2loadRate(h2loadOutput(url("http", port, "/"), connections, streams, millis));
    }

    /** Returns requests a second over HTTP/1.1 and TLS, without the handshakes. {@code wrk} would spin during those. */
    static double keptAliveTls(int port, int connections, long millis) throws Exception {
        String url = url("https", port, "/");
        // A timed run never ends if it is over before its handshakes are, so a counted one warms their code first.
        h2loadRate(output("h2load", connections, 0, List.of("-n" + connections, url), "--h1"));
        return h2loadRate(h2loadOutput(url, connections, 1, millis, "--h1", "--warm-up-time=1"));
    }

    /** Returns calls a second of a gRPC method that answers with its request. */
    static double grpcEchoes(int port, String path, byte[] request, int connections, int streams, long millis)
            throws Exception {
        Path body = Files.write(Files.createTempFile("h2load", ".grpc"), request);
        try {
            String[] options = {"-d" + body, "-Hcontent-type: application/grpc", "-Hte: trailers"};
            return echoRate(
                    h2loadOutput(url("http", port, path), connections, streams, millis, options), request.length);
        } finally {
            Files.delete(body);
        }
    }

    private static String h2loadOutput(String url, int connections, int streams, long millis, String... options)
            throws Exception {
        return output("h2load", connections, millis, List.of("-m" + streams, "-D" + millis + "ms", url), options);
    }

    /** A failed gRPC call has the status 200 too, but no body. */
    static double echoRate(String output, int bodyBytes) throws IOException {
        Matcher bodies = H2LOAD_BODIES.matcher(output);
        if (!bodies.find() || Long.parseLong(bodies.group(2)) < Long.parseLong(bodies.group(1)) * bodyBytes) {
            throw new IOException("not every call was answered:\n" + output);
        }
        return h2loadRate(output);
    }

    static double wrkRefusalRate(String output) throws IOException {
        if (!WRK_ALL_REFUSED.matcher(output).find()) {
            throw new IOException("not every request was refused:\n" + output);
        }
        return rate(output, WRK_RATE, WRK_BROKEN);
    }

    static double wrkRate(String output) throws IOException {
        return rate(output, WRK_RATE, WRK_ERRORS);
    }

    static double h2loadRate(String output) throws IOException {
        return rate(output, H2LOAD_RATE, H2LOAD_ERRORS);
    }

    /**
     * One thread is too few even on two cores: it holds back the fastest contender the most. The number divides the
     * connections, since {@code wrk} drops the remainder.
     */
    static int clientThreads(int connections) {
        int threads = Math.min(connections, Math.max(2, Runtime.getRuntime().availableProcessors() / 2));
        while (connections % threads != 0) {
            threads++;
        }
        return threads;
    }

    private static String url(String scheme, int port, String path) throws URISyntaxException {
        return new URI(scheme, null, InetAddress.getLoopbackAddress().getHostAddress(), port, path, null, null)
                .toString();
    }

    private static String output(String name, int connections, long millis, List<String> arguments, String... options)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(name, "-t" + clientThreads(connections), "-c" + connections));
        command.addAll(List.of(options));
        command.addAll(arguments);
        Process tool = new ProcessBuilder(command).redirectErrorStream(true).start();
        // Through its handle, which leaves the output readable.
        CompletableFuture.delayedExecutor(millis + GRACE_MILLIS, TimeUnit.MILLISECONDS)
                .execute(tool.toHandle()::destroy);
        String output = new String(tool.getInputStream().readAllBytes(), UTF_8);
        tool.waitFor();
        // Lets the server close the connections before the next contender's turn.
        Thread.sleep(50);
        return output;
    }

    private static double rate(String output, Pattern rate, Pattern errors) throws IOException {
        Matcher found = rate.matcher(output);
        if (!found.find() || errors.matcher(output).find() || Double.parseDouble(found.group(1)) == 0) {
            throw new IOException("the load did not run cleanly:\n" + output);
        }
        return Double.parseDouble(found.group(1));
    }
}
