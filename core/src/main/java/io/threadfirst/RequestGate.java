package io.threadfirst;

import io.threadfirst.internal.admission.Request;
import io.threadfirst.internal.admission.Scheduler;
import io.threadfirst.internal.client.Clients;
import io.threadfirst.internal.client.ConnectionLoad;
import io.threadfirst.internal.client.SideLane;
import io.threadfirst.internal.engine.Engine;
import io.threadfirst.internal.engine.ExemptLanes;
import io.threadfirst.internal.observe.Monitor;
import io.threadfirst.internal.route.LearnedRoutes;
import io.threadfirst.internal.route.PathPattern;
import io.threadfirst.internal.settings.Check;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.time.Clock;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One server's door into a pool. It is for those who write an adapter; applications use the adapter. Several gates can
 * share a pool, and closing one touches only its own requests.
 */
public final class RequestGate {
    private static final Check CHECK = new Check("RequestGate");
    private static final Duration CLIENT_TIMEOUT = Duration.ofSeconds(30);

    private final Scheduler scheduler;
    private final LiveSettings settings;
    private final ExemptLanes exemptLanes;
    private final Clients clients;
    private final LearnedRoutes learnedRoutes;
    private final Monitor monitor;
    private final Clock clock;
    private final boolean decorated;
    private final GateOptions options;
    private volatile @Nullable SideLane sideLane;
    private volatile boolean closed;

    /** Creates an open gate. It holds no resources of its own. */
    public RequestGate(ThreadFirstExecutor pool, GateOptions options) {
        Engine engine = CHECK.notNull("pool", pool).engine;
        this.scheduler = engine.scheduler();
        this.settings = engine.settings();
        this.exemptLanes = pool.exemptLanes;
        this.clients = pool.clients;
        this.learnedRoutes = pool.learnedRoutes;
        this.monitor = engine.monitor();
        this.clock = engine.clock();
        this.decorated = pool.isDecorated();
        this.options = new Check(engine.name()).notNull("options", options);
        options.exemptPaths().forEach(path -> exemptLanes.of(path).prepare());
        if (options.exemptsPreflights()) {
            exemptLanes.preflights().prepare();
        }
    }

    /** Returns the answer for shed requests. */
    public ShedResponse shedResponse() {
        return options.shedResponse();
    }

    /** Returns the answer for a shed request that has this {@code Origin} header, or none. */
    public ShedResponse shedResponse(@Nullable String origin) {
        return options.shedResponseFor(origin);
    }

    /** As {@link #shedResponse(String)}, but {@code handler} has the last word. The result never fails. */
    public <R> CompletionStage<ShedResponse> shedResponse(@Nullable String origin, ShedHandler<R> handler, R request) {
        ShedResponse usual = shedResponse(origin);
        return CompletableFuture.completedFuture(request)
                .thenCompose(shed -> handler.answer(shed, usual))
                .thenApply(Objects::requireNonNull)
                .exceptionally(failure -> {
                    monitor.log().shedHandlerFailure(failure);
                    return usual;
                });
    }

    /**
     * Returns whether requests run inside a task decorator. If so, a worker must not admit another client request before
     * its own has returned, or that one would inherit its context.
     */
    public boolean isDecorated() {
        return decorated;
    }

    /**
     * Returns whether a request passes the gate by.
     *
     * @param path the undecoded path, with or without its query; null if the request has none
     */
    public boolean isExempt(@Nullable String path) {
        return options.exemption(path) != null;
    }

    /**
     * As {@link ThreadFirstExecutor#admit(Sheddable)}, but the path gives the route, an exempt request runs beside the
     * pool, and a closed gate sheds all.
     *
     * @param path as for {@link #isExempt}
     */
    public Ticket admit(@Nullable String path, Sheddable request) {
        GateTicket ticket = ticketFor(request);
        ticket.offer(null, path, name -> null);
        return ticket;
    }

    /** Returns a ticket for a request that is not offered yet. */
    public GateTicket ticketFor(Sheddable request) {
        return new GatedRequest(request);
    }

    /**
     * Returns the limits for a new connection that carries many requests at once.
     *
     * @param maxStreams how many the server lets it have open, or {@code Integer.MAX_VALUE}
     */
    public GateConnection connection(int maxStreams) {
        ConnectionLoad load = new ConnectionLoad(settings, maxStreams);
        return request -> new StreamRequest(load.stream(Objects.requireNonNull(request, "request")));
    }

    /** Returns an empty share of the pool's byte budget. */
    public HeldBytes holdBytes() {
        return clients.budget().newShare();
    }

    /** Returns the size of that budget, as {@link PoolStats#maxBufferedBytes} does, but at no cost. */
    public long maxBufferedBytes() {
        return settings.get().byteBudget();
    }

    /**
     * Returns whether many requests wait. Until then their heads cannot add up to much, so an adapter need not measure
     * them for the byte budget.
     */
    public boolean isCrowded() {
        return scheduler.isCrowded();
    }

    /**
     * Returns a watch on one request's client.
     *
     * @param holdsThread whether a thread is blocked during its waits
     * @param held the request's share of the byte budget, if it has one
     * @param cut must make the read or write fail; it is called at most once, on the pool's timer, and must not block
     */
    public ClientWatch watchClient(
            boolean holdsThread, @Nullable HeldBytes held, Consumer<SocketTimeoutException> cut) {
        long timeout = TimeUnit.NANOSECONDS.convert(options.clientTimeout().orElse(CLIENT_TIMEOUT));
        return clients.watchdog().watch(timeout, holdsThread, held, CHECK.notNull("cut", cut));
    }

    /**
     * Names the executor on which the server continues admitted requests, or null if that is the pool.
     * Its work shows in the pool's statistics. While that has waited for a second, or more of it waits than the
     * pool's {@code queueCapacity}, the gate sheds requests that are not exempt.
     */
    public synchronized void setSideLane(@Nullable ThreadFirstExecutor lane) {
        SideLane earlier = sideLane;
        sideLane = lane == null ? null : new SideLane(lane.engine, settings, clock);
        if (lane != null) {
            clients.addSideLane(lane.engine);
        }
        if (earlier != null) {
            clients.removeSideLane(earlier.engine());
        }
    }

    /**
     * Sheds this gate's requests that are waiting, and every later one until {@link #open}. Running requests
     * go on.
     */
    public void close() {
        closed = true;
        shedWaitingIn(scheduler);
        exemptLanes.all().forEach(lane -> lane.schedulerIfMade().ifPresent(this::shedWaitingIn));
    }

    private void shedWaitingIn(Scheduler keeper) {
        for (Request request : keeper.waiting()) {
            if (request instanceof GatedRequest gated && gated.belongsTo(this)) {
                keeper.evict(request, ShedReason.SHUTDOWN);
            }
        }
    }

    /** Admits requests again, as when a server restarts. */
    public void open() {
        closed = false;
    }

    /** Counts and logs a request that the adapter shed without a ticket. */
    public void recordShed(ShedReason reason) {
        monitor.shed(reason);
    }

    /** Counts a handler that threw, where the adapter or the server caught that before the pool could see it. */
    public void recordFailure() {
        monitor.failed();
    }

    /**
     * Adds to one of the adapter's own figures, which {@link PoolStats#gauge} reads. All gates on a pool share them.
     *
     * @param name one of a fixed few, since the pool keeps each name that it is given
     * @param amount negative to subtract
     */
    public void addToGauge(String name, long amount) {
        monitor.addToGauge(CHECK.notNull("gauge name", name), amount);
    }

    private class GatedRequest extends Request implements GateTicket {
        GatedRequest(Sheddable sheddable) {
            super(sheddable);
        }

        boolean belongsTo(RequestGate gate) {
            return gate == RequestGate.this;
        }

        @Override
        public void offer(@Nullable String method, @Nullable String path, Function<String, @Nullable String> headers) {
            PathPattern exemption = options.exemption(path);
            if (path != null && exemption != null) {
                describe(exemption.exemptRoute(path), null, Long.MAX_VALUE);
                enter(exemptLanes.of(exemption).scheduler());
            } else if (options.isExemptPreflight(method, headers)) {
                enter(exemptLanes.preflights().scheduler());
            } else {
                options.describe(this, path, headers, learnedRoutes);
                ShedReason refusal = closed ? null : refusal();
                if (refusal == null) {
                    enter(scheduler);
                } else {
                    shed(refusal);
                }
            }
        }

        /** Returns why the request may not even wait, if anything. */
        @Nullable
        ShedReason refusal() {
            SideLane lane = sideLane;
            return lane != null && lane.isBackedUp() ? ShedReason.OVERLOAD : null;
        }

        private void enter(@Nullable Scheduler target) {
            if (target == null || closed) {
                shed(ShedReason.SHUTDOWN);
                return;
            }
            target.admit(this);
            // A close() since the check above may have looked before the request was stored.
            if (closed) {
                target.evict(this, ShedReason.SHUTDOWN);
            }
        }

        @Override
        public boolean shed(ShedReason reason) {
            return scheduler.refuse(this, reason);
        }
    }

    private final class StreamRequest extends GatedRequest {
        private final ConnectionLoad.Stream stream;

        StreamRequest(ConnectionLoad.Stream stream) {
            super(stream);
            this.stream = stream;
        }

        @Override
        @Nullable
        ShedReason refusal() {
            return stream.enter(routeKey()) ? super.refusal() : ShedReason.CONNECTION_LIMIT;
        }

        @Override
        public boolean withdraw() {
            boolean withdrawn = super.withdraw();
            if (withdrawn) {
                stream.end();
            }
            return withdrawn;
        }

        @Override
        public boolean cancel() {
            boolean withdrawn = withdraw();
            stream.cancel();
            return withdrawn;
        }
    }
}
