package io.threadfirst.benchmarks;

import io.threadfirst.loadkit.TestServer;
import io.threadfirst.loadkit.incident.Backend;
import io.threadfirst.loadkit.incident.Capacity;
import io.threadfirst.loadkit.incident.Incident;
import io.threadfirst.loadkit.incident.Schedule;
import io.threadfirst.loadkit.incident.Trial;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** Plays one incident against one contender. Its server, backend and clients all live in that contender's JVM. */
final class IncidentProbe implements Probe {
    static final String SEED = "incidents.seed";

    private static boolean warm;

    private final Incident incident;
    private final String contender;
    private final boolean fillsTheCores;
    private final Backend backend;

    IncidentProbe(Incident incident, String contender, boolean fillsTheCores) throws Exception {
        this.fillsTheCores = fillsTheCores;
        this.incident = incident;
        this.contender = contender;
        this.backend = incident.backend().call();
        warmUpOnce(contender);
    }

    private static void warmUpOnce(String contender) throws Exception {
        if (!warm) {
            warm = true;
            Trial.warmUp(IncidentServers.factory(contender, Hindsight.GENEROUS));
        }
    }

    @Override
    public Map<String, Double> run(long millis) throws Exception {
        System.err.println("--- " + incident.id() + ", " + contender);
        // Only an overload is judged or tuned by its capacity, and a stalled backend has none.
        Capacity capacity = incident.kind() == Incident.Kind.OVERLOAD
                ? Capacity.measure(backend)
                : new Capacity(Double.POSITIVE_INFINITY, Duration.ZERO);
        TestServer.Factory server = IncidentServers.factory(contender, Hindsight.of(incident, backend, capacity));
        Schedule schedule = Schedule.around(Duration.ofMillis(millis));
        MachineLoad machine = new MachineLoad(schedule.incident());
        Trial trial = Trial.run(
                incident,
                schedule,
                Long.getLong(SEED, 1),
                backend,
                fillsTheCores ? LowPriority.of(server) : server,
                machine);
        Timeline.save(trial, Timeline.file(ContenderJvm.resultsDirectory(), incident.id(), contender));
        return IncidentFigures.of(new IncidentFigures.Run(trial, capacity, machine.mean()));
    }

    @Override
    public void close() throws IOException {
        backend.close();
    }
}
