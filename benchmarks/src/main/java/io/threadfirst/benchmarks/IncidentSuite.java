package io.threadfirst.benchmarks;

import io.threadfirst.loadkit.incident.Incident;
import io.threadfirst.loadkit.incident.Incidents;
import io.threadfirst.loadkit.incident.Schedule;
import io.threadfirst.loadkit.incident.Traffic;
import java.util.ArrayList;
import java.util.List;

/** What really happens to servers, against ThreadFirst on its defaults and against its rivals. */
final class IncidentSuite {
    /** In these, nine contenders at once would all but fill two cores. */
    private static final List<String> BUSY =
            List.of("threads-2x", "db-3x", "db-routes", "db-retries", "db-10x", "route-flooded", "postgres");

    private IncidentSuite() {}

    static Suite create() {
        List<Incident> incidents = new ArrayList<>(Incidents.all());
        // Last, since it fails where PostgreSQL is missing, and a failure costs the warmed JVMs.
        incidents.add(Incidents.overload(
                "postgres",
                "HikariCP and PostgreSQL, at 3 times",
                2,
                Traffic.of(40, 300, "/orders"),
                HikariBackend::new));
        Suite.Pace pace = new Suite.Pace(0, 0, 1, Schedule.LENGTH.toMillis());
        return new Suite(
                "incidents",
                "Incidents",
                incidents.stream().map(IncidentSuite::row).toList(),
                pace,
                pace);
    }

    private static Row row(Incident incident) {
        boolean fillsTheCores = incident.id().equals("cpu");
        return Row.of(
                        incident.id(),
                        incident.title(),
                        IncidentServers.CONTENDERS,
                        contender -> new IncidentProbe(incident, contender, fillsTheCores),
                        IncidentFigures.metrics(incident.kind()))
                .inGroup("incidents")
                // At these rates the optimising compiler would set to work in mid-run, in all the JVMs at once.
                .withJvmFlag("-XX:TieredStopAtLevel=1")
                .sharedBy(fillsTheCores ? 1 : BUSY.contains(incident.id()) ? 5 : IncidentServers.CONTENDERS.size())
                .inQuickMode(List.of("db-slower", "route-stalls").contains(incident.id()));
    }
}
