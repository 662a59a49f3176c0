package io.threadfirst.loadkit.incident;

import static io.threadfirst.loadkit.incident.Backends.CORES;
import static io.threadfirst.loadkit.incident.Backends.computing;
import static io.threadfirst.loadkit.incident.Backends.database;
import static io.threadfirst.loadkit.incident.Backends.longTailed;
import static io.threadfirst.loadkit.incident.Backends.roomy;
import static io.threadfirst.loadkit.incident.Backends.slowing;
import static io.threadfirst.loadkit.incident.Backends.stalling;
import static io.threadfirst.loadkit.incident.Backends.taking;
import static io.threadfirst.loadkit.incident.Incident.HEALTHY;

import io.threadfirst.loadkit.incident.Incident.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;

/** The incidents that need nothing installed. Their rates are low, so that many servers can share a small machine. */
public final class Incidents {
    private static final String PATH = "/orders";
    private static final List<String> ROUTES = List.of(
            "accounts",
            "addresses",
            "articles",
            "baskets",
            "brands",
            "comments",
            "coupons",
            "customers",
            "events",
            "invoices",
            "messages",
            "offers",
            "orders",
            "payments",
            "prices",
            "refunds",
            "reviews",
            "shipments",
            "stores",
            "tickets");

    /** At an unchanged rate, a database that could do 333 requests a second now does 56. */
    public static final Incident SLOW_DATABASE = overload(
            "db-slower",
            "a database becomes six times slower",
            1,
            Traffic.of(150, 150, PATH),
            () -> database(10, slowing(30, 6)));

    /** One route's handlers stop returning, and would fill the pool in 4 s. */
    public static final Incident STALLED_ROUTE = besideHealthy(
            "route-stalls", "a healthy route, while another stalls", 1, Traffic.of(50, 50, "/reports"), stalling(50));

    private Incidents() {}

    /** Returns them all. */
    public static List<Incident> all() {
        Callable<Backend> threads = () -> roomy(taking(1000));
        Callable<Backend> smallPool = () -> database(5, taking(50));
        return List.of(
                overload("threads-2x", "twice what the threads can do", 2, Traffic.of(80, 400, PATH), threads),
                overload("threads-1.3x", "1.3 times what the threads can do", 2, Traffic.of(80, 260, PATH), threads),
                overload("db-3x", "a small connection pool, at 3 times", 1, Traffic.of(40, 300, PATH), smallPool),
                overload("db-1.2x", "that pool, at 1.2 times", 1, Traffic.of(40, 120, PATH), smallPool),
                overload(
                        "db-routes",
                        "that pool, behind twenty routes",
                        1,
                        Traffic.of(40, 300, 0, random -> "/" + ROUTES.get(random.nextInt(ROUTES.size()))),
                        smallPool),
                overload(
                        "db-retries",
                        "that pool, with clients that retry",
                        1,
                        Traffic.of(40, 200, 2, random -> PATH),
                        smallPool),
                overload(
                        "db-10x",
                        "a slower pool, at 10 times",
                        2,
                        Traffic.of(20, 500, PATH),
                        () -> database(5, taking(100))),
                SLOW_DATABASE,
                overload(
                        "cpu",
                        "twice what the CPU can do",
                        1,
                        Traffic.of(15 * CORES, 100 * CORES, PATH),
                        () -> computing(20)),
                STALLED_ROUTE,
                besideHealthy(
                        "route-names",
                        "the same, with a name in each stalled path",
                        1,
                        Traffic.of(50, 50, 0, random -> "/users/" + name(random) + "/report"),
                        stalling(50)),
                besideHealthy(
                        "route-flooded",
                        "a healthy route, while another is flooded",
                        2,
                        Traffic.of(20, 400, "/search"),
                        taking(1000)),
                fits(
                        "fits-slower",
                        "a backend with room gets 15 times slower",
                        Traffic.of(100, 100, PATH),
                        slowing(50, 15)),
                fits("fits-tail", "run times with a long tail", Traffic.of(100, 300, PATH), longTailed(20, 1000)),
                fits(
                        "fits-spikes",
                        "short spikes past `maxThreads`",
                        Traffic.of(50, 50, PATH).and(Traffic.spikes(300, PATH)),
                        taking(200)),
                fits(
                        "fits-clients",
                        "300 fixed clients",
                        Traffic.of(10, 10, PATH).and(Traffic.fixedClients(300, PATH)),
                        taking(500)));
    }

    /** Returns an incident in which more is offered than the backend can do. */
    public static Incident overload(
            String id, String title, int patienceSeconds, Traffic traffic, Callable<Backend> backend) {
        return new Incident(id, title, Kind.OVERLOAD, Duration.ofSeconds(patienceSeconds), traffic, backend);
    }

    private static Incident besideHealthy(
            String id, String title, int patienceSeconds, Traffic traffic, Backends.Job troubled) {
        Backends.Job healthy = taking(10);
        return new Incident(
                id,
                title,
                Kind.ROUTE,
                Duration.ofSeconds(patienceSeconds),
                Traffic.of(100, 100, HEALTHY).and(traffic),
                () -> roomy((path, trouble) -> (path.equals(HEALTHY) ? healthy : troubled).run(path, trouble)));
    }

    private static Incident fits(String id, String title, Traffic traffic, Backends.Job job) {
        return new Incident(id, title, Kind.FITS, Duration.ofSeconds(3), traffic, () -> roomy(job));
    }

    /** Letters only, so that nothing marks it as an id. */
    private static String name(Random random) {
        StringBuilder name = new StringBuilder();
        for (int i = 0; i < 3; i++) {
            name.append("bdklmnrstv".charAt(random.nextInt(10))).append("aeiou".charAt(random.nextInt(5)));
        }
        return name.toString();
    }
}
