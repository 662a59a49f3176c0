package io.threadfirst.grpc;

import io.threadfirst.RequestGate;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.time.PoolClocks;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs the events of one method's calls after they have begun, such as a stream's messages. gRPC loses a call's end if one
 * is refused, so they are forced. The scheduler keeps no threads from forced tasks, so this does: a quarter of them.
 */
final class LaterEvents implements Executor {
    private static final long BACKED_UP_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final String BACKLOG = "channelBacklog";

    private record Waiting(Runnable event, long since) {}

    private final ThreadFirstExecutor pool;
    private final RequestGate gate;
    private final Clock clock;
    private final Queue<Waiting> waiting = new ArrayDeque<>();
    private int running;

    LaterEvents(ThreadFirstExecutor pool, RequestGate gate) {
        this.pool = pool;
        this.gate = gate;
        this.clock = PoolClocks.getClock(pool);
    }

    @Override
    public void execute(Runnable event) {
        force(() -> runFrom(enter(event)));
    }

    /** Returns whether more calls would only pile up behind these events. */
    synchronized boolean isBackedUp() {
        Waiting oldest = waiting.peek();
        return oldest != null && clock.nanoTime() - oldest.since >= BACKED_UP_NANOS;
    }

    private void force(Runnable task) {
        try {
            pool.force(task);
        } catch (RejectedExecutionException closed) {
            // The last events can come a moment after the server has terminated.
            task.run();
        }
    }

    private void runFrom(@Nullable Runnable first) {
        try {
            for (Runnable event = first; event != null; event = next()) {
                event.run();
            }
        } catch (RuntimeException | Error failure) {
            Runnable rest = next();
            if (rest != null) {
                force(() -> runFrom(rest));
            }
            throw failure;
        }
    }

    /** Returns the event if it may run now. */
    private synchronized @Nullable Runnable enter(Runnable event) {
        if (running < Math.max(1, pool.getMaximumPoolSize() * 3L / 4)) {
            running++;
            return event;
        }
        waiting.add(new Waiting(event, clock.nanoTime()));
        gate.addToGauge(BACKLOG, 1);
        return null;
    }

    private synchronized @Nullable Runnable next() {
        Waiting next = waiting.poll();
        if (next == null) {
            running--;
            return null;
        }
        gate.addToGauge(BACKLOG, -1);
        return next.event;
    }
}
