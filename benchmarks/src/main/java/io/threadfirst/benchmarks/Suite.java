package io.threadfirst.benchmarks;

import java.util.List;

/** Rows that are run at one pace and reported in one table. */
record Suite(String id, String title, List<Row> rows, Pace full, Pace quick) {

    /**
     * How long a suite takes over each row, for each contender.
     *
     * @param coldMillis the warm-up of a new JVM
     * @param warmMillis the warm-up of a JVM that comes from another row
     */
    record Pace(long coldMillis, long warmMillis, int rounds, long roundMillis) {}

    static List<Suite> all() {
        return List.of(
                ExecutorSuite.create(),
                ServerSuite.create(),
                BootSuite.create(),
                IncidentSuite.create(),
                ProxySuite.create(),
                CallSuite.create());
    }

    static Row row(List<Suite> suites, String id) {
        return suites.stream()
                .flatMap(suite -> suite.rows().stream())
                .filter(row -> row.id().equals(id))
                .findFirst()
                .orElseThrow();
    }
}
