package io.threadfirst.jetty;

import io.threadfirst.BusyThreads;
import io.threadfirst.RequestGate;
import io.threadfirst.ShedHandler;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.time.PoolClocks;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.Graceful;
import org.jspecify.annotations.Nullable;

/** What a gate's requests share from one start to its stop. A request that outlives it cannot upset the next start. */
final class StartedGate {
    private static final AtomicInteger STARTS = new AtomicInteger();

    final RequestGate admission;
    final Clock clock;
    final @Nullable ShedHandler<Request> shedHandler;
    final BusyThreads<Runnable> handlers = new BusyThreads<>();
    /** Why requests are not read on the selector; null if they are. */
    final @Nullable String obstacle;

    /** Whether answering a shed request calls a request log, or anything else that may block. */
    final boolean answersMayBlock;

    /** Whether the application chose a client timeout. If not, Jetty's idle timeout stands for it. */
    final boolean hasClientTimeout;

    final boolean outermost;
    /** The name under which an HTTP/2 connection keeps what this gate knows of it. */
    final String linkAttribute = "io.threadfirst.jetty.link." + STARTS.incrementAndGet();

    final Sweeper<ClientWait> clientWaits;
    final Departures departures;

    final Graceful.Shutdown drain = new Graceful.Shutdown(this) {
        @Override
        public boolean isShutdownDone() {
            return unfinished.get() == 0;
        }
    };

    private final AtomicInteger unfinished = new AtomicInteger();
    private final ThreadFirstExecutor pool;
    private final Server server;
    private final Handler.Wrapper gate;
    private final @Nullable Lanes lanes;

    StartedGate(
            ThreadFirstExecutor pool,
            RequestGate admission,
            @Nullable ShedHandler<Request> shedHandler,
            Server server,
            Handler.Wrapper gate,
            @Nullable String obstacle,
            boolean hasClientTimeout) {
        this.pool = pool;
        this.admission = admission;
        this.clock = PoolClocks.getClock(pool);
        this.shedHandler = shedHandler;
        this.server = server;
        this.gate = gate;
        this.outermost = SelectorSafety.isOutermost(server, gate);
        this.obstacle = obstacle;
        this.answersMayBlock = obstacle != null || server.getRequestLog() != null;
        this.hasClientTimeout = hasClientTimeout;
        this.clientWaits = ClientWait.sweeper(server.getScheduler());
        this.departures = new Departures(server.getScheduler(), this::runBriefly);
        this.lanes = server.getThreadPool() instanceof ThreadFirstThreadPool ours ? ours.lanesOn(pool) : null;
        if (lanes != null) {
            lanes.addGate(handlers, outermost);
            admission.setSideLane(lanes.side);
        }
    }

    void begin() {
        unfinished.incrementAndGet();
    }

    void end() {
        if (unfinished.decrementAndGet() == 0) {
            drain.check();
        }
    }

    /** The gate has told Jetty that the request is handled, so what Jetty does around a handler is done here. */
    void handle(GatedRequest request, Response response, Callback callback) {
        try {
            Handler next = gate.getHandler();
            Handler last = server.getDefaultHandler();
            boolean handled = (next != null && next.handle(request, response, callback))
                    || (last != null && last.handle(request, response, callback));
            if (!handled) {
                Response.writeError(request, response, callback, HttpStatus.NOT_FOUND_404);
            }
        } catch (Throwable failure) {
            request.countFailure();
            if (response.isCommitted() || isAbort(failure)) {
                callback.failed(failure);
            } else {
                // Failing the callback would answer too, but then close the connection or reset the stream.
                response.reset();
                Response.writeError(request, response, callback, failure);
            }
        }
    }

    /** By name, since early releases of 12.0 lack the class. */
    private static boolean isAbort(Throwable failure) {
        for (Class<?> type = failure.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals("org.eclipse.jetty.server.Request$Handler$AbortException")) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether a request that is offered now is likely to wait. */
    boolean isFull() {
        return admission.isCrowded() || pool.getSubmittedCount() >= pool.getMaximumPoolSize();
    }

    /** Runs the step that ends a request, and sees to the connection's next read. */
    void complete(GatedRequest request, Runnable completion, boolean onWorker) {
        if (lanes == null || !(request.getConnectionMetaData().getConnection() instanceof Runnable connection)) {
            completion.run();
            return;
        }
        if (!NextRead.capture(connection, completion) || NextRead.leaveToSelector(request)) {
            return;
        }
        if (!outermost) {
            // The read could go on into a handler that is not behind this gate.
            runAside(connection);
        } else if (onWorker && !admission.isDecorated() && hasRoomToSpare()) {
            // Not with a decorator: the worker is still in its scope, and the next request would inherit that.
            connection.run();
        } else {
            runBriefly(connection);
        }
    }

    /** A worker that reads the next request still holds its slot, which must not be the reason that one is shed. */
    private boolean hasRoomToSpare() {
        return 2L * pool.getSubmittedCount() < (long) pool.getMaximumPoolSize() + pool.getQueueCapacity();
    }

    /** Runs one of the gate's own short steps on a thread that may block, and that applications cannot use up. */
    void runBriefly(Runnable step) {
        try {
            if (lanes == null) {
                server.getThreadPool().execute(step);
            } else {
                lanes.io.execute(step);
            }
        } catch (RejectedExecutionException stopped) {
            step.run();
        }
    }

    /** Runs what may be application code on the server's thread pool. */
    void runAside(Runnable code) {
        try {
            server.getThreadPool().execute(code);
        } catch (RejectedExecutionException stopped) {
            code.run();
        }
    }

    void serverStopping() {
        if (outermost && server.getStopTimeout() > 0 && unfinished.get() > 0) {
            ShutdownGrace.extend(server, drain.shutdown());
        }
    }

    void stop(long timeoutMillis) {
        drain.cancel();
        TimedStop.stop(pool.getName(), handlers, timeoutMillis, () -> false, () -> {});
        if (lanes != null) {
            lanes.removeGate(handlers);
            admission.setSideLane(null);
        }
    }
}
