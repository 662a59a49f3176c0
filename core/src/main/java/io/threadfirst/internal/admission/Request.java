package io.threadfirst.internal.admission;

import io.threadfirst.Sheddable;
import io.threadfirst.Ticket;
import io.threadfirst.internal.observe.Sampler;
import io.threadfirst.internal.queue.QueueEntry;
import io.threadfirst.internal.queue.TaskWrapper;
import io.threadfirst.internal.queue.WrappedTask;
import io.threadfirst.internal.route.RouteKey;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Sheddable} on its way through the pool, and the one place that settles whether it runs, is shed or is
 * withdrawn.
 *
 * <pre>
 * NEW ─┬──────────┬─▶ WAITING ─┬─▶ TAKEN ─▶ ENDED
 *      └▶ PASSING ┴────────────┘
 * </pre>
 *
 * It enters and leaves {@code WAITING} under the scheduler's lock. It is {@code PASSING} in the {@link Bypass}, and leaves
 * that state by compare-and-set. Whoever takes it decides its end. A request that is withdrawn before it is offered goes
 * straight to {@code ENDED}.
 */
public class Request extends WrappedTask implements QueueEntry, Ticket {
    /** The scheduler, as its requests see it. */
    interface Keeper {
        boolean withdraw(Request request);

        void dropIfNotRun(Request request);

        long finished(Request request);
    }

    private static final int NEW = 0;
    private static final int PASSING = 1;
    private static final int WAITING = 2;
    private static final int TAKEN = 3;
    private static final int ENDED = 4;
    private static final AtomicIntegerFieldUpdater<Request> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Request.class, "state");

    private final Sheddable sheddable;
    private volatile int state;

    // Published by the change from NEW.
    private @Nullable Keeper keeper;
    /** The decorator's wrapper around {@link #runOnce}, if there is a decorator. */
    private @Nullable Runnable decorated;

    /** Made at once, so that a worker that has taken the request needs no memory to start it. */
    final Run run = new Run();

    private long timeoutNanos = Long.MAX_VALUE;
    long position;

    // These belong to the policy, under the scheduler's lock.
    private Line.@Nullable Place<Request> inRoom;
    private Line.@Nullable Place<Request> inLine;
    long serial;
    boolean passedOver;
    private @Nullable Route<Request> route;
    private Tenants.@Nullable Tenant owner;

    public Request(Sheddable sheddable) {
        super(Objects.requireNonNull(sheddable, "request"), Sampler.UNSAMPLED);
        this.sheddable = sheddable;
    }

    /**
     * Says what is known of the request, before it is offered.
     *
     * @param timeoutNanos how long its client will wait, or {@code Long.MAX_VALUE}; it can only shorten the wait
     */
    public final void describe(RouteKey routeKey, @Nullable String tenant, long timeoutNanos) {
        run.key = routeKey;
        run.tenant = tenant;
        this.timeoutNanos = timeoutNanos;
    }

    public final RouteKey routeKey() {
        return run.key;
    }

    public final @Nullable String tenant() {
        return run.tenant;
    }

    public final long timeoutNanos() {
        return timeoutNanos;
    }

    public final long arrival() {
        return Sampler.time(stamp());
    }

    /** Returns the end of the {@code TaskChain} on arrival: tasks before that position are older. */
    public final long position() {
        return position;
    }

    final boolean isOlderThan(Request other) {
        return arrival() != other.arrival() ? arrival() - other.arrival() < 0 : serial < other.serial;
    }

    /** Comes before it is claimed for the waiting room, so that a lack of memory cannot lose it on the way. */
    final void assign(Route<Request> route) {
        inRoom = new Line.Place<>(this);
        inLine = new Line.Place<>(this);
        this.route = route;
    }

    final void enter(Tenants.Tenant owner) {
        this.owner = owner;
    }

    final Line.Place<Request> inRoom() {
        return Objects.requireNonNull(inRoom);
    }

    final Line.Place<Request> inLine() {
        return Objects.requireNonNull(inLine);
    }

    final Route<Request> route() {
        return Objects.requireNonNull(route);
    }

    final Tenants.Tenant owner() {
        return Objects.requireNonNull(owner);
    }

    /** Counts it as shed for its route, if it came as far as to have one. */
    final void countShed() {
        if (route != null) {
            route.countShed();
        }
    }

    final Sheddable sheddable() {
        return sheddable;
    }

    final boolean isNew() {
        return state == NEW;
    }

    /** Stamps and decorates the request, which is about to be offered. */
    final void prepare(Keeper scheduler, TaskWrapper wrapper, long tasksEnd) {
        keeper = scheduler;
        position = tasksEnd;
        restamp(wrapper.stamp());
        if (wrapper.decorates()) {
            decorated = wrapper.decorate(this::runOnce);
        }
    }

    /** Returns false if the request has been withdrawn. */
    final boolean beginWaiting() {
        return STATE.compareAndSet(this, NEW, WAITING);
    }

    /** Returns false if the request has been withdrawn. */
    final boolean beginPassing() {
        return STATE.compareAndSet(this, NEW, PASSING);
    }

    /** Claims a passing request for the waiting room. */
    final boolean stopPassing() {
        return STATE.compareAndSet(this, PASSING, WAITING);
    }

    final boolean isPassing() {
        return state == PASSING;
    }

    /** Claims a passing request for a worker. */
    final boolean takePassing() {
        return STATE.compareAndSet(this, PASSING, TAKEN);
    }

    final boolean isWaiting() {
        return state == WAITING;
    }

    final void take() {
        STATE.lazySet(this, TAKEN);
    }

    /** Claims the end of a taken request. Only its taker can try, unless a decorator hands it to another thread. */
    final boolean end() {
        if (state != TAKEN) {
            return false;
        }
        if (decorated != null) {
            return STATE.compareAndSet(this, TAKEN, ENDED);
        }
        STATE.lazySet(this, ENDED);
        return true;
    }

    @Override
    public boolean withdraw() {
        return (isNew() && STATE.compareAndSet(this, NEW, ENDED)) || (state < TAKEN && keeper().withdraw(this));
    }

    @Override
    public final void run() {
        if (decorated == null) {
            runOnce();
        } else {
            decorated.run();
        }
    }

    private void runOnce() {
        if (end()) {
            sheddable.run();
        }
    }

    @Override
    public final boolean isRequest() {
        return true;
    }

    @Override
    public final void beforeCompletion() {
        keeper().dropIfNotRun(this);
    }

    @Override
    public final long afterCompletion() {
        return keeper().finished(this);
    }

    private Keeper keeper() {
        return Objects.requireNonNull(keeper);
    }

    /** The queue shows a stand-in, so that nobody can run a request that they have polled, which sheds it. */
    @Override
    public final Runnable visible() {
        return new StandIn(this);
    }

    private record StandIn(Request request) implements Runnable {
        @Override
        public void run() {}

        @Override
        public String toString() {
            return "request " + request.sheddable;
        }
    }
}
