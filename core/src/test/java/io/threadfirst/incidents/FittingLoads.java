package io.threadfirst.incidents;

import static io.threadfirst.incidents.World.AFTER;
import static io.threadfirst.incidents.World.CALM;
import static io.threadfirst.incidents.World.END;

import io.threadfirst.ThreadFirstExecutor;
import java.util.Map;
import java.util.function.BiConsumer;

/** Load that looks like trouble, and that a plain pool serves in full. */
final class FittingLoads {
    private FittingLoads() {}

    static void slowerBackend(World world, Clients clients, double ramp) {
        double slow = world.draw("slow run time", 0.02, 1.5);
        double fast = slow / world.draw("slowdown", 2, 20);
        clients.runTime =
                time -> time < 0 || time >= END ? fast : time >= ramp ? slow : fast + (slow - fast) * time / ramp;
        clients.spread = world.pick("spread", Spread.values());
        clients.arrive(CALM, AFTER, world.draw("rate", 50, Math.min(2_000, 150 / slow)));
    }

    static void longTail(World world, Clients clients) {
        double runTime = world.draw("run time", 0.002, 1);
        clients.runTime = time -> runTime;
        clients.spread = world.pick("spread", Spread.LOGNORMAL, Spread.LONG_TAIL);
        clients.routes = World.routes("/r", world.pick("routes", 1, 20));
        double rate = world.draw("rate", 25, Math.min(1_000, 70 / runTime));
        clients.arrive(CALM, AFTER, rate).arrive(0, END, rate);
    }

    static void spikes(World world, Clients clients) {
        double places = world.pick("database", false, false, true) ? Overloads.behindConnections(world, clients) : 200;
        double runTime = Overloads.runTime(world, places);
        double capacity = places / runTime;
        clients.runTime = time -> runTime;
        clients.spread = world.pick("spread", Spread.values());
        clients.routes = World.routes("/r", world.pick("routes", 1, 1, 20));
        double length = world.draw("length", 0.02, 1);
        double seconds = world.draw("seconds of work", 0.3, 2);
        double period = world.draw("period", Math.max(3, 4 * seconds), 10);
        clients.arrive(CALM, AFTER, capacity * world.draw("calm load", 0.2, 0.5));
        for (double at = 0; at < END; at += period) {
            clients.arrive(at, at + length, seconds * capacity / length);
        }
    }

    /** The first requests wait for classes and connections, and the next ones run slowly for a while. */
    static void coldStart(World world, Clients clients) {
        double runTime = world.draw("run time", 0.002, 1);
        double stall = world.pick("stalls", false, true) ? world.draw("stall", 0.2, 2) : 0;
        double slowdown = world.draw("slowdown", 1, 10);
        clients.runTime = time -> runTime * (1 + (slowdown - 1) * Math.exp(-time / 2));
        clients.backend = Backend.stalling(world.time, stall);
        clients.spread = world.pick("spread", Spread.values());
        clients.arrive(0, AFTER, world.draw("rate", 50, Math.min(2_000, 170 / (runTime * slowdown))));
    }

    /** The whole JVM stops now and then, as for a garbage collection. */
    static void pauses(World world, Clients clients) {
        double places = world.pick("database", false, true) ? Overloads.behindConnections(world, clients) : 200;
        double runTime = Overloads.runTime(world, places);
        clients.runTime = time -> runTime;
        clients.spread = world.pick("spread", Spread.values());
        clients.routes = World.routes("/r", world.pick("routes", 1, 1, 20));
        double length = world.draw("length", 0.05, 1.5);
        double period = world.draw("period", Math.max(1, 5 * length), 10);
        clients.arrive(CALM, AFTER, world.draw("load", 0.2, 0.6) * places / runTime);
        for (double at = 0; at < END; at += period) {
            world.at(at, () -> world.time.freeze(length));
        }
    }

    /** Traffic steps up to where requests wait for a connection or a core, but the queue does not grow. */
    static void busyButCoping(World world, Clients clients) {
        double places = world.pick("database", false, true)
                ? Overloads.behindConnections(world, clients)
                : Overloads.behindProcessors(world, clients);
        double runTime = Overloads.runTime(world, places);
        clients.runTime = time -> runTime;
        clients.spread = world.pick("spread", Spread.FIXED, Spread.EXPONENTIAL, Spread.LOGNORMAL);
        clients.routes = World.routes("/r", world.pick("routes", 1, 1, 20));
        clients.arrive(CALM, 0, world.draw("calm load", 0.1, 0.5) * places / runTime)
                .arrive(0, END, world.draw("load", 0.7, 0.9) * places / runTime);
    }

    static void fixedClients(World world, Clients clients) {
        double places = world.pick("database", false, true) ? Overloads.behindConnections(world, clients) : 200;
        double runTime = Overloads.runTime(world, places);
        clients.runTime = time -> runTime;
        clients.spread = world.pick("spread", Spread.FIXED, Spread.EXPONENTIAL, Spread.LOGNORMAL);
        clients.routes = World.routes("/r", world.pick("routes", 1, 1, 20));
        int count = (int) world.draw("clients", places, Math.min(3_000, 5 * places / runTime));
        clients.arrive(CALM, 0, 0.3 * places / runTime).loop(0, END, count, world.pick("think", 0.0, 0.0, 0.2));
    }

    static void everyThread(World world, Clients clients) {
        double runTime = world.draw("run time", 0.08, 1);
        clients.runTime = time -> runTime;
        clients.spread = world.pick("spread", Spread.FIXED, Spread.EXPONENTIAL, Spread.LOGNORMAL);
        clients.arrive(CALM, 0, world.draw("calm load", 0.05, 0.9) * 200 / runTime)
                .arrive(0, END, world.draw("load", 0.85, 0.95) * 200 / runTime);
    }

    /** Plays the same load on the defaults and on a plain first-come pool. */
    static Outcome compare(long seed, BiConsumer<World, Clients> load) {
        return compare(seed, 1, load);
    }

    static Outcome compare(long seed, int stretch, BiConsumer<World, Clients> load) {
        World world = new World(seed, ThreadFirstExecutor.builder("api"), stretch);
        Visits ours = play(world, load);
        Visits plain = play(
                new World(
                        seed,
                        ThreadFirstExecutor.builder("plain").adaptive(false).strictFifo(true),
                        stretch),
                load);
        double slower = ours.served().p99(Visit::latency) / plain.served().p99(Visit::latency);
        return new Outcome(
                seed,
                world.toString(),
                Map.of(Target.SHED, (double) ours.count(visit -> visit.shed), Target.SLOWER, slower));
    }

    private static Visits play(World world, BiConsumer<World, Clients> load) {
        Clients clients = world.clients("/a");
        load.accept(world, clients);
        world.run();
        return clients.visits().between(0, AFTER);
    }
}
