package io.threadfirst.undertow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.threadfirst.GateOptions;
import io.threadfirst.ThreadFirstExecutor;
import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.server.HttpHandler;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.xnio.XnioWorker;

/**
 * An Undertow server on a borrowed pool, from {@link ThreadFirstUndertow#server}. It owns its I/O threads, which exist
 * only while it runs, and it can be started again after it has stopped. It is thread-safe.
 */
public final class UndertowServer implements AutoCloseable {
    private static final int DEFAULT_STOP_MILLIS = 30_000;
    private static final int IO_THREAD_EXIT_SECONDS = 5;

    private record Running(Undertow undertow, XnioWorker worker, GateHandler gate) {
        boolean hasConnections() {
            return worker.getMXBean().getServerMXBeans().stream()
                    .anyMatch(listener -> listener.getConnectionCount() > 0);
        }

        void closeListeners() {
            // Undertow would wait for ever for the accept thread of a worker that someone has shut down.
            if (!worker.isShutdown()) {
                undertow.stop();
            }
        }
    }

    private final ThreadFirstExecutor pool;
    private final Undertow.Builder builder;
    private final HttpHandler handler;
    private final GateOptions options;
    private volatile @Nullable Running running;
    /** Undertow forgets its listeners as they close, while handlers may still ask. */
    private volatile @Nullable List<Undertow.ListenerInfo> bound;

    UndertowServer(ThreadFirstExecutor pool, Undertow.Builder builder, HttpHandler handler, GateOptions options) {
        this.pool = pool;
        this.builder = builder;
        this.handler = requireNonNull(handler, "handler");
        this.options = requireNonNull(options, "options");
    }

    /**
     * Binds the listeners and starts serving, unless the server is running already. A start that fails, as on a busy
     * port, throws Undertow's exception and leaves nothing open.
     *
     * @return this server
     */
    public synchronized UndertowServer start() {
        if (running != null) {
            return this;
        }
        GateHandler gate = new GateHandler(pool, handler, options, null);
        XnioWorker worker = Workers.install(pool, builder);
        Running starting = new Running(builder.setHandler(gate).build(), worker, gate);
        // Set first: a request can reach a handler before Undertow's start returns.
        bound = null;
        running = starting;
        try {
            starting.undertow.start();
            bound = starting.undertow.getListenerInfo();
        } catch (RuntimeException | Error failure) {
            stop(Duration.ZERO);
            throw failure;
        }
        return this;
    }

    /** As {@link #stop(Duration)}, with the builder's {@code UndertowOptions.SHUTDOWN_TIMEOUT}, or else 30 seconds. */
    public boolean stop() {
        return stop(Duration.ofMillis(Math.max(
                0,
                BuilderSettings.of(builder)
                        .serverOptions()
                        .get(UndertowOptions.SHUTDOWN_TIMEOUT, DEFAULT_STOP_MILLIS))));
    }

    /**
     * Stops gracefully, if the server is running. The listeners close, and waiting and new requests are shed. Running ones
     * get until the timeout to finish, and their clients to receive the answers. Then the connections and I/O threads close,
     * and the remaining handlers are interrupted. The pool goes on. An interrupt ends the wait, and is kept.
     *
     * <p>Within the timeout, an HTTP/2 connection stays open until its client has read everything or has been silent
     * for five seconds. Idle connections stay for up to two seconds while requests keep coming on them, as from a
     * proxy.
     *
     * @return whether every running request finished in time
     */
    public synchronized boolean stop(Duration timeout) {
        if (requireNonNull(timeout, "timeout").isNegative()) {
            throw new IllegalArgumentException(pool.getName() + ": timeout (" + timeout + ") must not be negative");
        }
        Running stopping = running;
        if (stopping == null) {
            return true;
        }
        boolean drained = false;
        boolean interrupted = false;
        try {
            // First, while few connect. Once requests are shed, clients reconnect all the time, and closing would reset
            // some.
            Listeners.stopAccepting(stopping.undertow, stopping.worker);
            boolean connected = stopping.hasConnections();
            stopping.closeListeners();
            drained = stopping.gate.drain(timeout, connected);
        } catch (InterruptedException e) {
            interrupted = true;
            stopping.gate.gate.close();
            stopping.closeListeners();
        }
        // Only this closes the keep-alive connections.
        stopping.worker.shutdown();
        running = null;
        try {
            stopping.worker.awaitTermination(IO_THREAD_EXIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        stopping.gate.linger.end();
        stopping.gate.inFlight.interruptHandlers();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return drained;
    }

    /** Calls {@link #stop()}. */
    @Override
    public void close() {
        stop();
    }

    /** Returns whether the server has started and has not finished stopping. */
    public boolean isRunning() {
        return running != null;
    }

    /**
     * Returns the address of the first listener, with the port that was chosen if the builder said 0.
     *
     * @throws IllegalStateException if the server is not running, or has no listener
     */
    public InetSocketAddress address() {
        List<Undertow.ListenerInfo> listeners = requireNonNullElseGet(bound, undertow()::getListenerInfo);
        if (listeners.isEmpty()) {
            throw new IllegalStateException(pool.getName() + ": the Undertow builder has no listener");
        }
        return (InetSocketAddress) listeners.get(0).getAddress();
    }

    /**
     * Returns the running Undertow, for its listeners and its worker. Each start makes a new one. Stop it through this
     * class: its own {@code stop} leaves the connections open.
     *
     * @throws IllegalStateException if the server is not running
     */
    public Undertow undertow() {
        Running current = running;
        if (current == null) {
            throw new IllegalStateException(pool.getName() + ": the server is not running");
        }
        return current.undertow;
    }
}
