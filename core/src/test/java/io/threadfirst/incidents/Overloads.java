package io.threadfirst.incidents;

import static io.threadfirst.incidents.World.AFTER;
import static io.threadfirst.incidents.World.CALM;
import static io.threadfirst.incidents.World.END;

import io.threadfirst.ThreadFirstExecutor;
import java.util.EnumMap;
import java.util.Map;

/** More arrives than can be served. */
final class Overloads {
    private static final int THREADS = 200;
    /** Keeps a run short. */
    private static final double MOST_PER_SECOND = 2_500;

    private Overloads() {}

    static Outcome threads(long seed) {
        World world = new World(seed);
        Clients clients = world.clients("/a");
        return surge(seed, world, clients, THREADS, world.draw("run time", THREADS / MOST_PER_SECOND, 1), CALM);
    }

    static Outcome processors(long seed) {
        World world = new World(seed);
        Clients clients = world.clients("/a");
        double cores = behindProcessors(world, clients);
        return surge(seed, world, clients, cores, runTime(world, cores), CALM);
    }

    static Outcome connections(long seed, int routes, double start) {
        World world = new World(seed);
        Clients clients = world.clients("/a");
        clients.routes = World.routes("/r", routes);
        double size = behindConnections(world, clients);
        return surge(seed, world, clients, size, runTime(world, size), start);
    }

    /** A small pool at little more than its capacity, where the evidence is thinnest. */
    static Outcome barely(long seed) {
        World world = new World(seed);
        Clients clients = world.clients("/a");
        int size = (int) world.draw("connections", 5, 16);
        clients.backend = new Backend.Connections(world.time, size, null);
        double runTime = world.draw("run time", size / 300.0, size / 50.0);
        double capacity = size / runTime;
        clients.runTime = time -> runTime;
        clients.arrive(CALM, AFTER, 0.4 * capacity).arrive(0, END, 0.8 * capacity);
        return play(seed, world, clients, size, runTime);
    }

    /** Run times of 2.5 to 5 s, in an incident that is five times as long as the others. */
    static Outcome slowService(long seed) {
        World world = new World(seed, ThreadFirstExecutor.builder("api"), 5);
        Clients clients = world.clients("/a");
        int size = (int) world.draw("connections", 50, 101);
        clients.backend = new Backend.Connections(world.time, size, null);
        return surge(seed, world, clients, size, world.draw("run time", 0.5, 1), CALM);
    }

    static Outcome slowingBackend(long seed) {
        World world = new World(seed);
        Clients clients = world.clients("/a");
        double size = behindConnections(world, clients);
        double slow = runTime(world, size);
        double load = world.draw("load", 1.2, 10);
        double fast = slow / load * world.draw("calm load", 0.3, 0.7);
        clients.runTime = time -> time >= 0 && time < END ? slow : fast;
        clients.arrive(CALM, AFTER, load * size / slow);
        return play(seed, world, clients, size, slow);
    }

    /** The backend has failed fast until the onset, so what is usual is no guide. Then it works, and is overloaded. */
    static Outcome afterFailingFast(long seed) {
        World world = new World(seed);
        Clients clients = world.clients("/a");
        double size = behindConnections(world, clients);
        double runTime = runTime(world, size);
        double rate = world.draw("load", 1.2, 10) * size / runTime;
        clients.runTime = time -> time < 0 ? Math.min(0.001, size / rate / 4) : runTime;
        clients.arrive(CALM, END, rate).arrive(END, AFTER, 0.5 * size / runTime);
        return play(seed, world, clients, size, runTime);
    }

    /** Returns the number of cores. */
    static double behindProcessors(World world, Clients clients) {
        int cores = world.pick("cores", 2, 4, 8, 16);
        clients.backend = new Backend.Processors(world.time, cores);
        return cores;
    }

    /** Returns how many requests keep the connections busy. */
    static double behindConnections(World world, Clients clients) {
        int size = (int) world.draw("connections", 5, 51);
        boolean fair = world.pick("fair", true, true, false);
        double outside = world.pick("outside", 0.0, 0.1, 0.5);
        clients.backend = new Backend.Connections(world.time, size, fair ? null : world.random.split())
                .withTimeOutside(world.time, outside);
        return size / (1 - outside);
    }

    /** Draws a run time from 2 ms to 1 s that leaves a capacity of 50 a second or more. */
    static double runTime(World world, double places) {
        return world.draw("run time", Math.max(0.002, places / MOST_PER_SECOND), Math.min(1, places / 50.0));
    }

    private static Outcome surge(long seed, World world, Clients clients, double places, double runTime, double start) {
        double capacity = places / runTime;
        double calm = capacity * world.draw("calm load", 0.3, 0.7);
        clients.runTime = time -> runTime;
        clients.arrive(start, 0, calm)
                .arrive(0, END, capacity * world.draw("load", 1.2, 10))
                .arrive(END, AFTER, calm);
        return play(seed, world, clients, places, runTime);
    }

    private static Outcome play(long seed, World world, Clients clients, double places, double runTime) {
        world.tell("capacity", places / runTime);
        clients.spread = world.pick("spread", Spread.FIXED, Spread.EXPONENTIAL, Spread.LOGNORMAL);
        clients.patience = world.draw("patience", Math.max(1, 2 * runTime), 3);
        clients.seenLeaving = world.pick("seen leaving", false, true);
        clients.retries = world.pick("retries", 0, 0, 2);
        clients.backOff = clients.retries == 0 ? 0 : world.pick("back-off", 0.0, 0.3);
        world.run();

        Visits during = clients.visits().between(0, END);
        Visits ran = during.served();
        // The mean and the p99 of the requests that really ran, so that their luck counts neither way.
        double best = Math.min(during.list().size(), places * END / ran.mean(visit -> visit.work))
                * ran.share(Visit::possible);
        Visits settled = during.between(5, END);
        double unloaded = settled.served().p99(visit -> visit.work);
        double allowed = Math.min(3 * unloaded + 0.1, 0.5);
        Visits afterwards = clients.visits().between(END + 2, AFTER).where(visit -> visit.work < visit.patience / 2);

        Map<Target, Double> figures = new EnumMap<>(Target.class);
        figures.put(Target.SERVED, ran.count(visit -> visit.servedInTime() && visit.ended - visit.work < END) / best);
        figures.put(Target.P99, (settled.served().p99(Visit::latency) - unloaded) / allowed);
        figures.put(Target.ANSWERED, settled.where(Visit::possible).share(Visit::answeredInTime));
        figures.put(Target.AFTERWARDS, afterwards.share(visit -> !visit.servedInTime()));
        return new Outcome(seed, world.toString(), figures);
    }
}
