package io.threadfirst.incidents;

import java.util.function.LongFunction;

/** The kinds of incident. A seed draws one of the kind, and plays it on the real scheduler. */
enum Incident {
    THREADS(Overloads::threads),
    CPU(Overloads::processors),
    DATABASE(seed -> Overloads.connections(seed, 1, World.CALM)),
    SHARED_DATABASE(seed -> Overloads.connections(seed, 20, World.CALM)),
    BARELY_OVERLOADED(Overloads::barely),
    SLOWING_DATABASE(Overloads::slowingBackend),
    STARTED_IN_OVERLOAD(seed -> Overloads.connections(seed, 1, 0)),
    AFTER_FAILING_FAST(Overloads::afterFailingFast),
    SLOW_SERVICE(Overloads::slowService),
    STALLED_ROUTE(Neighbours::stall),
    FLOODED_ROUTE(Neighbours::flood),
    HIGH_PRIORITY(seed -> Neighbours.precedence(seed, false)),
    GREEDY_TENANT(seed -> Neighbours.precedence(seed, true)),
    SLOWER_WITH_ROOM(
            seed -> FittingLoads.compare(seed, (world, clients) -> FittingLoads.slowerBackend(world, clients, 0))),
    GRADUALLY_SLOWER(
            seed -> FittingLoads.compare(seed, (world, clients) -> FittingLoads.slowerBackend(world, clients, 5))),
    LONG_TAIL(seed -> FittingLoads.compare(seed, FittingLoads::longTail)),
    SPIKES(seed -> FittingLoads.compare(seed, FittingLoads::spikes)),
    COLD_START(seed -> FittingLoads.compare(seed, FittingLoads::coldStart)),
    PAUSES(seed -> FittingLoads.compare(seed, FittingLoads::pauses)),
    BUSY_BUT_COPING(seed -> FittingLoads.compare(seed, FittingLoads::busyButCoping)),
    FIXED_CLIENTS(seed -> FittingLoads.compare(seed, FittingLoads::fixedClients)),
    SLOW_SERVICE_THAT_FITS(seed -> FittingLoads.compare(seed, 10, FittingLoads::everyThread)),
    EVERY_THREAD(seed -> FittingLoads.compare(seed, FittingLoads::everyThread));

    @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
    private final LongFunction<Outcome> play;

    Incident(LongFunction<Outcome> play) {
        this.play = play;
    }

    Outcome play(long seed) {
        return play.apply(seed);
    }
}
