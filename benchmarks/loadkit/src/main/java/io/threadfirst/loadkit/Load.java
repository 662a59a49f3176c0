package io.threadfirst.loadkit;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * A schedule of HTTP/1.1 requests to a loopback port. The load is open: a request is sent when it is due, on a new
 * connection if none is free, however far behind the server is. Its latency counts from that moment.
 *
 * <pre>{@code
 * Calls calls = Load.withPatience(Duration.ofSeconds(1))
 *         .phase(Duration.ofSeconds(10), 1200, "/sleep/80")
 *         .phase(Duration.ofSeconds(2), 100, "/sleep/80")
 *         .run(port);
 * }</pre>
 */
public final class Load {
    private static final Duration RETRY_PAUSE = Duration.ofMillis(200);
    /** Or the fixed clients of a server that refuses at once would spin. */
    private static final Duration REST = Duration.ofSeconds(1);

    /** A request to send. A fixed client follows it with another until {@code repeatUntilNanos}. */
    record Arrival(String path, long dueNanos, long repeatUntilNanos, int retriesLeft) {
        static final Comparator<Arrival> EARLIEST_FIRST = Comparator.comparingLong(Arrival::dueNanos);

        /** Returns what this client sends next, now that its request has ended. */
        Optional<Arrival> next(int status, long now) {
            if (now < repeatUntilNanos && status != Call.BROKEN) {
                return Optional.of(new Arrival(path, status == 200 ? now : now + REST.toNanos(), repeatUntilNanos, 0));
            }
            return status == 200 || retriesLeft == 0
                    ? Optional.empty()
                    : Optional.of(new Arrival(path, now + RETRY_PAUSE.toNanos(), 0, retriesLeft - 1));
        }
    }

    private final Duration patience;
    private final List<Arrival> arrivals = new ArrayList<>();
    private long lengthNanos;
    private int connections;

    private Load(Duration patience) {
        this.patience = patience;
    }

    /** Starts a schedule whose clients hang up when they have waited this long. */
    public static Load withPatience(Duration patience) {
        return new Load(patience);
    }

    /** Opens this many connections before the clock starts. Free connections are used in turn. */
    public Load connections(int count) {
        connections = count;
        return this;
    }

    /** Appends evenly spaced requests; a rate of 0 is a pause. */
    public Load phase(Duration length, double perSecond, String path) {
        return phase(length, perSecond, i -> path);
    }

    /** Appends evenly spaced requests, whose paths depend on their number in the phase. */
    public Load phase(Duration length, double perSecond, IntFunction<String> paths) {
        long count = Math.round(perSecond * (double) length.toNanos() / 1e9);
        for (int i = 0; i < count; i++) {
            arrivals.add(new Arrival(paths.apply(i), lengthNanos + (long) (i * 1e9 / perSecond), 0, 0));
        }
        lengthNanos += length.toNanos();
        return this;
    }

    /** Adds requests at random moments, beside all others. A client tries again this often if it gets no 200. */
    public Load poisson(Span span, double perSecond, int retries, Random random, Function<Random, String> paths) {
        long due = span.from().toNanos();
        while (true) {
            due += (long) (-Math.log(1 - random.nextDouble()) * 1e9 / perSecond);
            if (!span.contains(due)) {
                return this;
            }
            arrivals.add(new Arrival(paths.apply(random), due, 0, retries));
        }
    }

    /** Adds clients that each send a request as soon as they have been served, or a second after a failure. */
    public Load fixedClients(int clients, Span span, String path) {
        for (int i = 0; i < clients; i++) {
            arrivals.add(new Arrival(path, span.from().toNanos(), span.to().toNanos(), 0));
        }
        return this;
    }

    /** Sends the load from the calling thread, and returns when every request has an outcome. */
    public Calls run(int port) throws IOException, InterruptedException {
        try (Clients clients = new Clients(port, patience.toNanos())) {
            return clients.run(arrivals.stream().sorted(Arrival.EARLIEST_FIRST).toList(), connections);
        }
    }
}
