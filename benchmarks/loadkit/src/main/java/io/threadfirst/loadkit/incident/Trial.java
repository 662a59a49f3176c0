package io.threadfirst.loadkit.incident;

import io.threadfirst.loadkit.Calls;
import io.threadfirst.loadkit.Load;
import io.threadfirst.loadkit.Span;
import io.threadfirst.loadkit.TestServer;
import io.threadfirst.loadkit.Work;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** What happened to one server in one incident: as its clients saw it, and inside. */
public record Trial(Incident incident, Schedule schedule, Calls calls, List<Sample> samples) {
    /** The time between two samples. */
    public static final Duration STEP = Duration.ofMillis(250);

    /**
     * The server at one moment.
     *
     * @param running the handlers that have started and not returned
     */
    public record Sample(Duration time, int threads, int running, int backlog) {}

    /** Plays an incident against a new server. One seed gives every server the same arrivals. */
    public static Trial run(
            Incident incident,
            Schedule schedule,
            long seed,
            Backend backend,
            TestServer.Factory factory,
            Consumer<Sample> progress)
            throws Exception {
        Load load = Load.withPatience(incident.patience());
        incident.traffic().addTo(load, schedule, new Random(seed));
        Handlers handlers = new Handlers(backend, schedule.incident());
        try (TestServer server = factory.start(handlers)) {
            FutureTask<Calls> calls = new FutureTask<>(() -> load.run(server.port()));
            try {
                long start = handlers.startClock();
                new Thread(calls, "load").start();
                List<Sample> samples = new ArrayList<>();
                for (Duration time = Duration.ZERO;
                        time.compareTo(schedule.after().to()) <= 0;
                        time = time.plus(STEP)) {
                    TimeUnit.NANOSECONDS.sleep(start + time.toNanos() - System.nanoTime());
                    Sample sample = new Sample(time, server.threads(), handlers.running(), server.backlog());
                    samples.add(sample);
                    progress.accept(sample);
                }
                return new Trial(incident, schedule, calls.get(), samples);
            } finally {
                calls.cancel(true);
                handlers.abandon();
            }
        }
    }

    /** Gets the code compiled, on a server of its own, so that a trial's pool starts with nothing learned. */
    public static void warmUp(TestServer.Factory factory) throws Exception {
        Span span = Span.first(Duration.ofSeconds(2));
        try (TestServer server = factory.start(Work::sleepIfAsked)) {
            Load.withPatience(Duration.ofSeconds(30)).fixedClients(4, span, "/").run(server.port());
            // Queueing, new connections and clients that leave.
            Load.withPatience(Duration.ofMillis(500))
                    .poisson(span, 600, 0, new Random(1), random -> Work.SLEEP + 400)
                    .run(server.port());
        }
    }

    /** Returns the calls by which the server is judged. */
    public Calls judged() {
        return incident.judged(calls);
    }

    /** Returns the figures of those calls. */
    public Score score() {
        return new Score(judged(), schedule);
    }
}
