package io.threadfirst;

import io.threadfirst.internal.admission.Request;
import io.threadfirst.internal.admission.Scheduler;
import io.threadfirst.internal.route.RouteKey;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.worker.Completions;

/**
 * A real pool whose threads never start, so that a simulator can be its workers. The scheduler, the ledger and the timer
 * are the real ones, and a request starts only if the ledger has a thread for it.
 */
public final class SimulatedPool {
    private final ThreadFirstExecutor pool;
    private int busy;

    public SimulatedPool(PoolBuilder builder, Clock clock) {
        pool = builder.clock(clock)
                .threadFactory(worker -> new Thread(worker) {
                    @Override
                    public synchronized void start() {}
                })
                .build();
    }

    public ThreadFirstExecutor pool() {
        return pool;
    }

    public Ticket admit(RouteKey route, String tenant, Sheddable sheddable) {
        Request request = new Request(sheddable);
        request.describe(route, tenant, Long.MAX_VALUE);
        pool.engine.scheduler().admit(request);
        return request;
    }

    /** Starts whatever a free thread would take. Each request's {@code run} must return at once. */
    public void startWhatMayRun() {
        Scheduler scheduler = pool.engine.scheduler();
        while (busy < pool.getPoolSize() && scheduler.hasRunnable()) {
            Request request = scheduler.next(Clock.UNREAD);
            if (request != null) {
                busy++;
                request.run();
            }
        }
    }

    public void finish(Ticket ticket) {
        busy--;
        Completions.count(pool.engine.workers());
        ((Request) ticket).afterCompletion();
    }
}
