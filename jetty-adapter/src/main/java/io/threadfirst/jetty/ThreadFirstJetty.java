package io.threadfirst.jetty;

import io.threadfirst.GateOptions;
import io.threadfirst.ShedHandler;
import io.threadfirst.ThreadFirstExecutor;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * Runs Jetty's handlers on a {@link ThreadFirstExecutor}.
 *
 * <pre>{@code
 * Server server = ThreadFirstJetty.server(pool, handler);
 * server.addConnector(new ServerConnector(server));
 * server.start();
 * }</pre>
 *
 * <p>{@link #server} puts together the two parts, {@link #threadPool} and {@link #gate}. All of them borrow the pool and
 * never shut it down: stop the server first, then close the pool. They throw {@link IllegalStateException} on a Jetty
 * older than 12.0.9.
 */
public final class ThreadFirstJetty {
    private static final long STOP_TIMEOUT_MILLIS = TimeUnit.SECONDS.toMillis(30);

    private ThreadFirstJetty() {}

    /** As {@link #server(ThreadFirstExecutor, Handler, GateOptions)}, with the default options. */
    public static Server server(ThreadFirstExecutor pool, Handler handler) {
        return server(pool, handler, GateOptions.defaults());
    }

    /**
     * Returns a server, unstarted and without connectors, that runs {@code maxThreads} handlers at once and sheds the
     * requests that do not fit or wait too long. Its {@code stop} sheds the waiting requests and gives the running ones
     * 30 seconds, which {@link Server#setStopTimeout} changes.
     *
     * <p>If they need longer, {@code stop} goes on and throws {@code TimeoutException} at the end. Once the connections
     * have closed, handlers that still run get half of what is left of the timeout, an interrupt, and the other half;
     * then Jetty's jobs get the same. What is left counts as at least 1 second, or as 5 seconds if the server has no
     * stop timeout. Other users of the pool are not interrupted, and the server can start again.
     *
     * <p>A handler that stops its own server should do so from another thread, or the stop waits for that handler.
     */
    public static Server server(ThreadFirstExecutor pool, Handler handler, GateOptions options) {
        Server server = new Server(threadPool(pool));
        server.setHandler(gate(pool, handler, options));
        server.setStopTimeout(STOP_TIMEOUT_MILLIS);
        return server;
    }

    /**
     * Returns a thread pool for one {@link Server}. It never refuses a job while it runs. Its figures and limits are
     * those of {@code pool}; acceptors and selectors have threads of their own and do not count.
     *
     * <p>If the server has a {@link #gate} on the same pool, then only the gate's requests run on the pool. If not,
     * handlers and all other application code run on the pool, wait there without limit, and are never shed.
     *
     * <p>Its busy threads are the running requests, its queue size is the waiting ones, and its idle timeout is the
     * pool's {@code keepAlive}. The setters change the pool's limits at once. It is low on threads, as {@code
     * LowResourceMonitor} asks, while every thread of the pool, or every one for asynchronous work, is busy. {@code
     * setDaemon} and {@code setThreadsPriority} apply only to the threads beside the pool, and {@code
     * setReservedThreads} and {@code setMaxEvictCount} are of no use. Its dump lists each busy thread, with stacks
     * after {@code setDetailedDump(true)}.
     */
    public static QueuedThreadPool threadPool(ThreadFirstExecutor pool) {
        JettyVersion.check(Objects.requireNonNull(pool, "pool").getName());
        return new ThreadFirstThreadPool(pool);
    }

    /** As {@link #gate(ThreadFirstExecutor, Handler, GateOptions)}, with the default options. */
    public static Handler.Wrapper gate(ThreadFirstExecutor pool, Handler handler) {
        return gate(pool, handler, GateOptions.defaults());
    }

    /**
     * Returns a handler that runs {@code handler} on the pool, or sheds the request. It belongs outermost. It takes
     * every request: one that {@code handler} declines goes to the server's default handler, or gets 404. Inside a
     * {@code ContextHandler} it covers that context alone, though its options still match whole paths.
     *
     * <p>If a request is shed before its body has arrived, the rest is discarded for up to 30 seconds, or until 5
     * seconds of silence, and an HTTP/1.1 connection then closes. Jetty's HTTP/2 windows and flood guard keep their
     * settings. Waiting uploads pause at the connection's window until a running one needs that; then they fill their
     * own windows within the byte budget, or are shed.
     *
     * <p>To tell an HTTP/1.1 client that has left from one that has only shut its output, the gate sends it one byte of
     * TCP urgent data, which is no part of the stream.
     */
    public static Handler.Wrapper gate(ThreadFirstExecutor pool, Handler handler, GateOptions options) {
        Handler.Wrapper gate = gate(pool, options);
        gate.setHandler(Objects.requireNonNull(handler, "handler"));
        return gate;
    }

    /** As {@link #gate(ThreadFirstExecutor, GateOptions)}, with the default options. */
    public static Handler.Wrapper gate(ThreadFirstExecutor pool) {
        return gate(pool, GateOptions.defaults());
    }

    /**
     * Returns a gate with no handler yet, for {@link Server#insertHandler} on a server that a framework has built. A
     * later {@link Server#setHandler} replaces the gate too.
     */
    public static Handler.Wrapper gate(ThreadFirstExecutor pool, GateOptions options) {
        JettyVersion.check(Objects.requireNonNull(pool, "pool").getName());
        return new ThreadFirstGate(pool, options, null);
    }

    /** As {@link #gate(ThreadFirstExecutor, GateOptions)}, for a framework that has a part in shed requests' answers. */
    public static Handler.Wrapper gate(ThreadFirstExecutor pool, GateOptions options, ShedHandler<Request> onShed) {
        JettyVersion.check(Objects.requireNonNull(pool, "pool").getName());
        return new ThreadFirstGate(pool, options, Objects.requireNonNull(onShed, "onShed"));
    }
}
