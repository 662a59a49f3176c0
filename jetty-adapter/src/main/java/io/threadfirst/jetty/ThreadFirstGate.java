package io.threadfirst.jetty;

import io.threadfirst.GateOptions;
import io.threadfirst.RequestGate;
import io.threadfirst.ShedHandler;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.internal.time.PoolClocks;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.Graceful;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** The handler that hands each request to the pool. This is its place in Jetty's life cycle. */
final class ThreadFirstGate extends Handler.Wrapper implements Graceful {
    /** What Jetty's own pool waits by default. */
    private static final long DEFAULT_STOP_MILLIS = 5_000;

    private final ThreadFirstExecutor pool;
    private final RequestGate admission;
    private final @Nullable ShedHandler<Request> shedHandler;
    private final boolean hasClientTimeout;
    private volatile @Nullable StartedGate open;

    private final ServerWatcher watcher = new ServerWatcher();
    /** Spring Boot takes the connectors away while the server starts, and puts them back afterwards. */
    private List<Connector> earlyConnectors = List.of();

    ThreadFirstGate(ThreadFirstExecutor pool, GateOptions options, @Nullable ShedHandler<Request> shedHandler) {
        this.shedHandler = shedHandler;
        this.admission = new RequestGate(pool, options);
        this.hasClientTimeout = options.clientTimeout().isPresent();
        this.pool = pool;
    }

    @Override
    public void setServer(@Nullable Server server) {
        super.setServer(server);
        earlyConnectors = server == null ? List.of() : List.of(server.getConnectors());
    }

    /** Jetty asks as the server starts, after its handlers have, and keeps the answer. */
    @Override
    public InvocationType getInvocationType() {
        StartedGate current = open;
        return current != null && current.obstacle == null ? InvocationType.NON_BLOCKING : InvocationType.BLOCKING;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        StartedGate current = open;
        if (current == null) {
            return false;
        }
        new GatedRequest(current, request, response, callback).admit();
        return true;
    }

    @Override
    protected void doStart() throws Exception {
        Server server = getServer();
        if (server == null) {
            throw new IllegalStateException(pool.getName() + ": the gate must belong to a Server before it starts");
        }
        super.doStart();
        admission.open();
        List<Connector> connectors = Stream.concat(earlyConnectors.stream(), Stream.of(server.getConnectors()))
                .toList();
        String obstacle = SelectorSafety.obstacle(server, this, connectors);
        open = new StartedGate(pool, admission, shedHandler, server, this, obstacle, hasClientTimeout);
        server.addEventListener(watcher);
    }

    @Override
    public CompletableFuture<Void> shutdown() {
        admission.close();
        StartedGate current = open;
        return current == null ? CompletableFuture.completedFuture(null) : current.drain.shutdown();
    }

    @Override
    public boolean isShutdown() {
        StartedGate current = open;
        return current == null || current.drain.isShutdown();
    }

    /** Running handlers end first, so that their contexts are not destroyed under them. */
    @Override
    protected void doStop() throws Exception {
        admission.close();
        StartedGate current = open;
        if (current != null) {
            watcher.detach();
            QueuedThreadPool threads = jettyPool();
            current.stop(threads == null ? DEFAULT_STOP_MILLIS : threads.getStopTimeout());
            open = null;
        }
        super.doStop();
    }

    private @Nullable QueuedThreadPool jettyPool() {
        return getServer().getThreadPool() instanceof QueuedThreadPool threads ? threads : null;
    }

    @Override
    public void dump(Appendable out, String indent) throws IOException {
        StartedGate current = open;
        if (current == null) {
            dumpObjects(out, indent, pool);
            return;
        }
        QueuedThreadPool threads = jettyPool();
        dumpObjects(
                out,
                indent,
                pool,
                current.obstacle == null ? "non-blocking" : "blocking, because " + current.obstacle,
                ThreadDumps.of("handlers", current.handlers, threads != null && threads.isDetailedDump()));
    }

    private static Stream<ConnectionFactory> http2Factories(Connector connector) {
        return connector.getConnectionFactories().stream()
                .filter(factory -> factory.getProtocol().startsWith("h2"));
    }

    private final class ServerWatcher
            implements LifeCycle.Listener, org.eclipse.jetty.util.component.Container.Listener {
        private final List<Runnable> afterStop = new CopyOnWriteArrayList<>();

        /** This comes before Jetty touches a connection, with or without a stop timeout. */
        @Override
        public void lifeCycleStopping(LifeCycle server) {
            admission.close();
            StartedGate current = open;
            if (current != null) {
                current.serverStopping();
            }
            if (getServer().getStopTimeout() > 0) {
                for (Connector connector : getServer().getConnectors()) {
                    http2Factories(connector)
                            .forEach(factory ->
                                    afterStop.add(Http2GoAway.begin(connector, factory, PoolClocks.getClock(pool))));
                }
            }
        }

        void detach() {
            getServer().removeEventListener(this);
            afterStop.forEach(Runnable::run);
            afterStop.clear();
        }

        /** Also called for the beans that the server already has. */
        @Override
        public void beanAdded(org.eclipse.jetty.util.component.Container server, Object bean) {
            if (bean instanceof Connector connector) {
                http2Factories(connector).forEach(factory -> Http2Hooks.install(factory));
            }
        }

        @Override
        public void beanRemoved(org.eclipse.jetty.util.component.Container server, Object bean) {}
    }
}
