package io.threadfirst.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * A few moments of load from {@code wrk} or {@code h2load}. Both hang up on the requests that are pending when their time
 * is up. {@code BODY} in the command stands for the file to upload.
 */
record Wave(String command, String target) {
    /** Sized for 64 threads, a queue of 200 and a deadline of 250 ms. */
    static final List<Wave> ROUND = List.of(
            // As fast as possible, on kept-alive and then on short connections.
            new Wave("wrk -t1 -d1s -c64", "/hello"),
            new Wave("wrk -t1 -d1s -c32 -HConnection:close", "/hello"),
            // More than fits, so that requests are refused and expire.
            new Wave("wrk -t1 -d1s -c400", "/sleep?ms=100"),
            new Wave("h2load -D1 -c8 -m16", "/hello"),
            new Wave("h2load -D1 -c16 -m25", "/sleep?ms=100"),
            // Pipelined HTTP/1.1.
            new Wave("h2load -D1 -c32 -m8 --h1", "/sleep?ms=5"),
            // More than the memory could hold.
            new Wave("h2load -D2 -c8 -m100 -d BODY", "/upload?ms=100"),
            // By count: with a duration, h2load 1.52 may never exit once a server closes HTTP/1.1 connections.
            new Wave("h2load -n1800 -c600 --h1 -d BODY", "/upload?ms=100"));

    private static final Pattern SOME_ANSWERED = Pattern.compile("\\b[1-9]\\d* (requests in|done)");
    private static final int TIMEOUT_SECONDS = 60;

    static void checkTools() throws CommandFailure, InterruptedException {
        run(List.of("wrk", "--version"), () -> {});
        run(List.of("h2load", "--version"), () -> {});
    }

    /** Something to do while a wave is on. */
    interface Meanwhile {
        void run() throws InterruptedException;
    }

    /** Returns the tool's report. */
    String run(RunningServer server, Path body, Meanwhile meanwhile) throws CommandFailure, InterruptedException {
        List<String> words = new ArrayList<>(List.of(command.split(" ", -1)));
        words.replaceAll(word -> word.equals("BODY") ? body.toString() : word);
        words.add(server.uri(target).toString());
        String report = run(words, meanwhile);
        // A server that has stopped answering would be flat too.
        if (!SOME_ANSWERED.matcher(report).find()) {
            throw new CommandFailure(String.join(" ", words) + " got no answer: " + report);
        }
        return report;
    }

    private static String run(List<String> words, Meanwhile meanwhile) throws CommandFailure, InterruptedException {
        try {
            Process tool = new ProcessBuilder(words)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                meanwhile.run();
                // Its report is far smaller than a pipe's buffer, so it can be read afterwards.
                if (!tool.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
                    throw new CommandFailure(String.join(" ", words) + " did not end in " + TIMEOUT_SECONDS + " s");
                }
                return new String(tool.getInputStream().readAllBytes(), UTF_8);
            } finally {
                tool.destroyForcibly();
            }
        } catch (IOException e) {
            throw new CommandFailure(
                    "cannot run " + words.get(0) + "; install wrk and h2load (on Debian: wrk and nghttp2-client)", e);
        }
    }
}
