package io.threadfirst.benchmarks;

import io.threadfirst.loadkit.TestServer;
import io.threadfirst.loadkit.incident.Backend;
import io.threadfirst.loadkit.incident.Capacity;
import io.threadfirst.loadkit.incident.Incident;
import java.time.Duration;
import org.eclipse.jetty.server.handler.QoSHandler;

/** The settings of a {@code QoSHandler} whose operator knew the incident beforehand. */
record Hindsight(int permits, Duration maxWait) {
    /** For load that fits: no client would wait longer. */
    static final Hindsight GENEROUS = new Hindsight(TestServer.THREADS, Duration.ofSeconds(3));

    static Hindsight of(Incident incident, Backend backend, Capacity capacity) {
        return switch (incident.kind()) {
            // One permit to spare keeps the bottleneck busy between requests. The wait keeps the p99 within its bound.
            case OVERLOAD ->
                new Hindsight(
                        Math.min(backend.slots() + 1, TestServer.THREADS),
                        Duration.ofMillis(Math.min(2 * capacity.runTime().toMillis() + 50, 400)));
            case ROUTE -> new Hindsight(TestServer.THREADS - 20, Duration.ofMillis(400));
            case FITS -> GENEROUS;
        };
    }

    /** The route that will stay healthy needs no permit. */
    QoSHandler handler() {
        QoSHandler qos = new QoSHandler();
        qos.setMaxRequestCount(permits);
        qos.setMaxSuspend(maxWait);
        qos.excludePath(Incident.HEALTHY);
        return qos;
    }
}
