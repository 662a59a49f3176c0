package io.threadfirst.incidents;

import static io.threadfirst.incidents.World.AFTER;
import static io.threadfirst.incidents.World.CALM;
import static io.threadfirst.incidents.World.END;

import io.threadfirst.Priority;
import io.threadfirst.internal.route.RouteKey;
import java.util.Map;

/** Some traffic is in trouble, and the rest should not notice. */
final class Neighbours {
    private Neighbours() {}

    static Outcome stall(long seed) {
        World world = new World(seed);
        Clients stalled = world.clients("/stalled");
        stalled.routes = World.routes("/stalled", world.pick("stalled routes", 1, 1, 20));
        double rate = world.draw("rate", 20, 1_000);
        double runTime = world.draw("run time", 0.002, Math.min(1, 50 / rate));
        stalled.runTime = time -> runTime;
        stalled.backend = Backend.stalling(world.time, END);
        stalled.arrive(CALM, AFTER, rate);
        return besideHealthyRoutes(seed, world, stalled);
    }

    static Outcome flood(long seed) {
        World world = new World(seed);
        Clients flooded = world.clients("/flooded");
        double places = world.pick("database", false, true) ? Overloads.behindConnections(world, flooded) : 200;
        double runTime = Overloads.runTime(world, places);
        flooded.runTime = time -> runTime;
        flooded.arrive(CALM, AFTER, Math.min(40, places / 2.0) / runTime)
                .arrive(0, END, world.draw("load", 1.2, 10) * places / runTime);
        return besideHealthyRoutes(seed, world, flooded);
    }

    private static Outcome besideHealthyRoutes(long seed, World world, Clients troubled) {
        troubled.spread = world.pick("spread", Spread.FIXED, Spread.EXPONENTIAL, Spread.LOGNORMAL);
        troubled.patience = world.draw("patience", 1, 3);
        troubled.seenLeaving = world.pick("seen leaving", false, true);
        Clients healthy = world.clients("/healthy");
        healthy.routes = World.routes("/healthy", world.pick("healthy routes", 1, 1, 3, 10));
        double rate = world.draw("healthy rate", 10, 500);
        double runTime = world.draw("healthy run time", 0.002, Math.min(1, 50 / rate));
        healthy.runTime = time -> runTime;
        healthy.spread = world.pick("healthy spread", Spread.FIXED, Spread.EXPONENTIAL, Spread.LOGNORMAL);
        healthy.patience = 3;
        healthy.arrive(CALM, AFTER, rate);
        world.run();

        Visits spared = healthy.visits().between(0, AFTER);
        double rise = spared.served().p99(Visit::latency) - spared.served().p99(visit -> visit.work);
        return new Outcome(seed, world.toString(), Map.of(Target.SPARED, served(spared), Target.SPARED_P99, rise));
    }

    /** At three times the capacity, the part that fits has a high priority, or belongs to other tenants. */
    static Outcome precedence(long seed, boolean byTenant) {
        World world = new World(seed);
        Clients bulk = world.clients("/bulk");
        Clients vital = world.clients("/bulk");
        double places = world.pick("database", false, true) ? Overloads.behindConnections(world, bulk) : 200;
        double runTime = Overloads.runTime(world, places);
        double capacity = world.tell("capacity", places / runTime);
        double share = world.draw("share", 0.05, byTenant ? 0.3 : 0.6);
        vital.backend = bulk.backend;
        bulk.runTime = vital.runTime = time -> runTime;
        bulk.spread = vital.spread = world.pick("spread", Spread.FIXED, Spread.EXPONENTIAL, Spread.LOGNORMAL);
        if (byTenant) {
            bulk.tenant = "greedy";
            vital.tenant = "modest";
        } else {
            RouteKey checkout = new RouteKey("/checkout", Integer.MAX_VALUE, RouteKey.POOLS_WAIT, Priority.HIGH);
            vital.routes = any -> checkout;
        }
        vital.arrive(CALM, AFTER, share * capacity);
        bulk.arrive(CALM, AFTER, 0.2 * capacity).arrive(0, END, (2.8 - share) * capacity);
        world.run();

        return new Outcome(
                seed,
                world.toString(),
                Map.of(Target.SPARED, served(vital.visits().between(0, END))));
    }

    private static double served(Visits visits) {
        return visits.where(Visit::possible).share(Visit::servedInTime);
    }
}
