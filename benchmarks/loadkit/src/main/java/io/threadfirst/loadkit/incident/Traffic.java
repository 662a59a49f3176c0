package io.threadfirst.loadkit.incident;

import io.threadfirst.loadkit.Load;
import io.threadfirst.loadkit.Span;
import java.time.Duration;
import java.util.Random;
import java.util.function.Function;

/** Who calls during a trial, and when. Rates are requests a second, at random moments. */
public interface Traffic {
    /** Adds the requests. The same state of {@code random} gives the same requests. */
    void addTo(Load load, Schedule schedule, Random random);

    /** Returns both kinds of traffic at once. */
    default Traffic and(Traffic other) {
        return (load, schedule, random) -> {
            addTo(load, schedule, random);
            other.addTo(load, schedule, random);
        };
    }

    /** One rate in calm, and another during the incident. */
    static Traffic of(double calm, double incident, String path) {
        return of(calm, incident, 0, random -> path);
    }

    /** The same, to paths drawn at random, from clients that try again this often. */
    static Traffic of(double calm, double incident, int retries, Function<Random, String> paths) {
        return (load, schedule, random) -> load.poisson(schedule.calm(), calm, retries, random, paths)
                .poisson(schedule.incident(), incident, retries, random, paths)
                .poisson(schedule.after(), calm, retries, random, paths);
    }

    /** About this many requests within 0.1 s, every 3 s of the incident. */
    static Traffic spikes(int size, String path) {
        return (load, schedule, random) -> {
            Span incident = schedule.incident();
            for (Duration at = incident.from(); incident.contains(at.toNanos()); at = at.plusSeconds(3)) {
                load.poisson(new Span(at, at.plusMillis(100)), size * 10, 0, random, unused -> path);
            }
        };
    }

    /** Clients that each keep one request open throughout the incident. */
    static Traffic fixedClients(int clients, String path) {
        return (load, schedule, random) -> load.fixedClients(clients, schedule.incident(), path);
    }
}
