package io.threadfirst.incidents;

import io.threadfirst.ShedReason;
import io.threadfirst.Sheddable;
import io.threadfirst.Ticket;
import io.threadfirst.internal.route.RouteKey;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;

/** A stream of requests of one kind. Set the fields, and then start it. */
final class Clients {
    private final World world;
    private final SplittableRandom random;
    /** Apart, so that the first attempts are the same whatever becomes of them. */
    private final SplittableRandom laterRandom;

    private final List<Visit> visits = new ArrayList<>();

    Function<SplittableRandom, RouteKey> routes;
    String tenant;
    Backend backend;
    /** The mean run time, by the time of arrival. */
    DoubleUnaryOperator runTime;

    Spread spread = Spread.FIXED;
    double patience = Double.POSITIVE_INFINITY;
    /** Whether the server sees a client leave, as Netty does. */
    boolean seenLeaving;

    int retries;
    double backOff;

    Clients(World world, SplittableRandom random, String route) {
        this.world = world;
        this.random = random.split();
        this.laterRandom = random.split();
        RouteKey key = RouteKey.named(route);
        this.routes = any -> key;
        this.backend = Backend.roomy(world.time);
    }

    Visits visits() {
        return new Visits(visits);
    }

    /** Sends Poisson arrivals between two times. */
    Clients arrive(double from, double to, double perSecond) {
        SplittableRandom own = random.split();
        world.at(from, () -> nextArrival(from, to, perSecond, own));
        return this;
    }

    /** Sends a number of requests at one moment. */
    Clients burst(double at, int count) {
        SplittableRandom own = random.split();
        for (int i = 0; i < count; i++) {
            world.at(at, () -> attempt(own, retries));
        }
        return this;
    }

    private void nextArrival(double last, double to, double perSecond, SplittableRandom own) {
        double next = last + own.nextExponential() / perSecond;
        if (next < to) {
            world.at(next, () -> {
                attempt(own, retries);
                nextArrival(next, to, perSecond, own);
            });
        }
    }

    private void attempt(SplittableRandom own, int retriesLeft) {
        send(own, visit -> {
            if (!visit.servedInTime() && retriesLeft > 0) {
                world.time.after(backOff * laterRandom.nextDouble(), () -> attempt(laterRandom, retriesLeft - 1));
            }
        });
    }

    /** Adds clients that each wait for an answer, think for a while, and ask again. */
    Clients loop(double from, double to, int count, double think) {
        for (int i = 0; i < count; i++) {
            SplittableRandom own = random.split();
            world.time.after(from - world.time.now() + 0.1 * own.nextDouble(), () -> ask(to, think, own));
        }
        return this;
    }

    private void ask(double to, double think, SplittableRandom own) {
        if (world.time.now() < to) {
            send(own, visit -> world.time.after(0.001 + think * own.nextExponential(), () -> ask(to, think, own)));
        }
    }

    private void send(SplittableRandom own, Consumer<Visit> then) {
        double now = world.time.now();
        Visit visit = new Visit(now, runTime.applyAsDouble(now) * spread.draw(own), patience);
        visits.add(visit);
        Call call = new Call(visit, then);
        call.ticket = world.pool.admit(routes.apply(own), tenant, call);
        if (patience < Double.POSITIVE_INFINITY && (seenLeaving || retries > 0)) {
            world.time.after(patience, call::leave);
        }
    }

    private final class Call implements Sheddable {
        private final Visit visit;
        private Consumer<Visit> then;
        private Ticket ticket;

        Call(Visit visit, Consumer<Visit> then) {
            this.visit = visit;
            this.then = then;
        }

        @Override
        public void run() {
            visit.started = world.time.now();
            backend.serve(visit.work, () -> {
                world.pool.finish(ticket);
                visit.served = true;
                answer();
            });
        }

        @Override
        public void shed(ShedReason reason) {
            visit.shed = true;
            answer();
        }

        private void answer() {
            if (visit.ended < Double.POSITIVE_INFINITY) {
                throw new AssertionError("a request ended twice");
            }
            visit.ended = world.time.now();
            goOn();
        }

        void leave() {
            if (seenLeaving) {
                ticket.withdraw();
            }
            goOn();
        }

        private void goOn() {
            then.accept(visit);
            then = any -> {};
        }
    }
}
