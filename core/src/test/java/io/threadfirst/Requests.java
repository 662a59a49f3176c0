package io.threadfirst;

import io.threadfirst.internal.admission.Request;
import io.threadfirst.internal.admission.Starts;
import io.threadfirst.internal.route.RouteKey;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.worker.Completions;
import java.util.function.Consumer;

final class Requests {
    private Requests() {}

    /** Offers a request of a route that lets only {@code limit} run at once. */
    static Ticket admitLimited(ThreadFirstExecutor pool, int limit, Sheddable sheddable) {
        Request request = limited(limit, sheddable);
        pool.engine.scheduler().admit(request);
        return request;
    }

    /** Takes one of that route's places, with no thread of the pool, until the request's {@code afterCompletion}. */
    static Request runElsewhere(ThreadFirstExecutor pool, int limit) {
        Request request = limited(limit, of(() -> {}, reason -> {}));
        Starts.withoutAThread(pool.engine.scheduler(), request);
        return request;
    }

    /** Returns a request that has started by the bypass, with no thread of the pool. */
    static Request passElsewhere(ThreadFirstExecutor pool) {
        Request request = new Request(of(() -> {}, reason -> {}));
        Starts.unknownToThePolicy(pool.engine.scheduler(), request);
        return request;
    }

    /** Does a worker's job on the calling thread, if a request may run. */
    static void runNextHere(ThreadFirstExecutor pool) {
        Request next = pool.engine.scheduler().next(Clock.UNREAD);
        if (next != null) {
            next.run();
            Completions.count(pool.engine.workers());
            next.afterCompletion();
        }
    }

    static int countedAsRunning(ThreadFirstExecutor pool) {
        return pool.stats().routes().stream().mapToInt(RouteStats::running).sum();
    }

    private static Request limited(int limit, Sheddable sheddable) {
        Request request = new Request(sheddable);
        request.describe(new RouteKey("limited", limit, RouteKey.POOLS_WAIT, Priority.NORMAL), null, Long.MAX_VALUE);
        return request;
    }

    static Sheddable of(Runnable onRun, Consumer<ShedReason> onShed) {
        return new Sheddable() {
            @Override
            public void run() {
                onRun.run();
            }

            @Override
            public void shed(ShedReason reason) {
                onShed.accept(reason);
            }
        };
    }
}
