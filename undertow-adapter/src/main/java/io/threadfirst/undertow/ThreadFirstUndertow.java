package io.threadfirst.undertow;

import static java.util.Objects.requireNonNull;

import io.threadfirst.GateOptions;
import io.threadfirst.ShedHandler;
import io.threadfirst.ThreadFirstExecutor;
import io.undertow.Undertow;
import io.undertow.connector.ByteBufferPool;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import java.time.Duration;
import org.xnio.OptionMap;
import org.xnio.XnioWorker;

/**
 * Runs Undertow's handlers on a {@link ThreadFirstExecutor}, and sheds the requests that do not fit.
 *
 * <pre>{@code
 * UndertowServer server = ThreadFirstUndertow.server(pool, Undertow.builder().addHttpListener(8080, "localhost"), handler);
 * server.start();
 * }</pre>
 *
 * <p>{@link #server} is made of three parts, for those whose framework builds the server: {@link #gate}, {@link #worker}
 * and {@link #bufferPool}. All of them borrow the pool, and none shuts it down. Each method throws
 * {@link IllegalStateException} on an Undertow older than 2.3.13.
 */
public final class ThreadFirstUndertow {
    private ThreadFirstUndertow() {}

    /** As {@link #server(ThreadFirstExecutor, Undertow.Builder, HttpHandler, GateOptions)}, with the default options. */
    public static UndertowServer server(ThreadFirstExecutor pool, Undertow.Builder builder, HttpHandler handler) {
        return server(pool, builder, handler, GateOptions.defaults());
    }

    /**
     * Returns a server, not yet started, that runs {@code handler} on the pool behind a {@link #gate}.
     *
     * @param builder has the listeners and Undertow's other settings. The server takes it over and replaces its handler
     *     and its worker, so {@code setWorkerThreads} has no effect. Its I/O thread count and buffer settings apply;
     *     a buffer pool of your own should have no thread-local cache. {@code BUFFER_PIPELINED_DATA} is off unless it
     *     is set, so that a finished response does not wait for the next request.
     */
    public static UndertowServer server(
            ThreadFirstExecutor pool, Undertow.Builder builder, HttpHandler handler, GateOptions options) {
        SupportedVersions.check();
        return new UndertowServer(requireNonNull(pool, "pool"), requireNonNull(builder, "builder"), handler, options);
    }

    /** As {@link #gate(ThreadFirstExecutor, HttpHandler, GateOptions)}, with the default options. */
    public static HttpHandler gate(ThreadFirstExecutor pool, HttpHandler handler) {
        return gate(pool, handler, GateOptions.defaults());
    }

    /**
     * Returns a handler that offers each request to the pool, and answers those that the pool sheds. Like Undertow's
     * {@code BlockingHandler}, it calls {@code handler} off the I/O threads with the exchange in blocking mode. For
     * servlets, install it with {@code DeploymentInfo.addInitialHandlerChainWrapper}.
     *
     * <p>A waiting upload counts in the byte budget for the buffers that Undertow has read on HTTP/1.1, and for 1.5
     * times its length or its window on HTTP/2. A shed upload is answered at once, and its body is dropped as it comes;
     * with 32 such bodies open on an HTTP/2 connection, further answers end only when their bodies end or pause. A
     * blocked read or write that times out throws {@code SocketTimeoutException}.
     *
     * <p>To tell an HTTP/1.1 client that has left from one that has only shut its output, the gate sends the first
     * bytes of the response early. It does not notice one that leaves with over 16 KB of its body unread, or any of it
     * under TLS.
     */
    public static HttpHandler gate(ThreadFirstExecutor pool, HttpHandler handler, GateOptions options) {
        SupportedVersions.check();
        return new GateHandler(pool, handler, options, null);
    }

    /** As {@link #gate(ThreadFirstExecutor, HttpHandler, GateOptions)}, for a framework that has a part in shed requests' answers. */
    public static HttpHandler gate(
            ThreadFirstExecutor pool,
            HttpHandler handler,
            GateOptions options,
            ShedHandler<HttpServerExchange> onShed) {
        SupportedVersions.check();
        return new GateHandler(pool, handler, options, requireNonNull(onShed, "onShed"));
    }

    /**
     * Stops a {@link #gate} for good. Its waiting and later requests are shed, and running ones get until the timeout to
     * finish, and their clients to receive the answers. Call it after {@code Undertow.stop}, and before shutting the
     * worker down, which closes the connections whatever is on them.
     *
     * @return whether every running request finished in time
     */
    public static boolean drain(HttpHandler gate, Duration timeout) throws InterruptedException {
        if (!(gate instanceof GateHandler ours)) {
            throw new IllegalArgumentException("gate (" + gate + ") must come from ThreadFirstUndertow.gate");
        }
        if (requireNonNull(timeout, "timeout").isNegative()) {
            throw new IllegalArgumentException("timeout (" + timeout + ") must not be negative");
        }
        return ours.drain(timeout, true);
    }

    /** As {@link #worker(ThreadFirstExecutor, OptionMap)}, with Undertow's default number of I/O threads. */
    public static XnioWorker worker(ThreadFirstExecutor pool) {
        return worker(pool, OptionMap.EMPTY);
    }

    /**
     * Starts a worker, for {@code Undertow.Builder.setWorker}, whose tasks run on the pool and are never refused while
     * the pool runs. TLS tasks and access logging run beside the pool, so that they go on when it is full. Shut the
     * worker down after the server has stopped, never before: Undertow does not do it, and its {@code stop} needs
     * a live worker.
     *
     * <p>Its tasks, such as a later {@code dispatch} or asynchronous servlet work, have no deadline and count in the
     * pool's backlog, so new requests wait behind them or are shed. Its MXBean reports the pool's limits, threads and
     * backlog. Given a worker, Undertow ignores the builder's thread settings; {@link #installWorker} keeps them.
     *
     * @param options XNIO's worker options, such as {@code Options.WORKER_IO_THREADS}; those for task threads have no
     *     effect
     */
    public static XnioWorker worker(ThreadFirstExecutor pool, OptionMap options) {
        SupportedVersions.check();
        return Workers.start(requireNonNull(pool, "pool"), requireNonNull(options, "options"));
    }

    /**
     * Starts a {@link #worker} and sets it on {@code builder}, with a {@link #bufferPool}. The builder's I/O thread count and
     * buffer settings apply.
     */
    public static XnioWorker installWorker(ThreadFirstExecutor pool, Undertow.Builder builder) {
        SupportedVersions.check();
        return Workers.install(requireNonNull(pool, "pool"), requireNonNull(builder, "builder"));
    }

    /**
     * Returns a buffer pool, for {@code Undertow.Builder.setByteBufferPool}, that keeps nothing for each thread.
     * Undertow's own does, and so leaves direct memory behind whenever the pool shrinks. This one keeps about 256 spare
     * buffers, and two more for each of {@code maxThreads}.
     */
    public static ByteBufferPool bufferPool(ThreadFirstExecutor pool) {
        SupportedVersions.check();
        return BuilderSettings.of(Undertow.builder()).bufferPoolFor(requireNonNull(pool, "pool"));
    }
}
