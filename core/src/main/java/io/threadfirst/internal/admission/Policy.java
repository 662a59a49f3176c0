package io.threadfirst.internal.admission;

import io.threadfirst.internal.learn.Congestion;
import io.threadfirst.internal.learn.Limit;
import io.threadfirst.internal.learn.Load;
import io.threadfirst.internal.learn.Overload;
import io.threadfirst.internal.learn.Overload.Level;
import io.threadfirst.internal.observe.Traffic;
import io.threadfirst.internal.route.RouteKey;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which waiting requests may run, in what order, and which are given up. It is plain code over the times that it
 * is given, and knows nothing of threads. The {@link Scheduler} calls it under its lock.
 */
final class Policy {
    static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(25);

    private final LiveSettings settings;
    private final WaitingRoom room;
    private final IntSupplier unfinished;
    private final long origin;
    private final Tenants tenants = new Tenants();
    private final Routes routes = new Routes(tenants.anonymous());
    private final Limit limit = new Limit();
    private final Overload overload = new Overload();
    private final Allowance allowance;
    private final Lines lines;
    private long lastTick;
    private long turns;
    private Bypass.@Nullable Terms terms;

    /** {@code unfinished} counts all that the pool has admitted, plain tasks too. */
    Policy(LiveSettings settings, WaitingRoom room, IntSupplier unfinished, long now) {
        this.unfinished = unfinished;
        this.settings = settings;
        this.room = room;
        this.origin = now;
        this.lastTick = now;
        this.allowance = new Allowance(settings, routes.loads(), limit);
        this.lines = new Lines(allowance);
        reviseTerms();
    }

    private double seconds(long time) {
        return (time - origin) / 1e9;
    }

    /** Returns how many of the waiting requests may not run yet, even on a free thread. */
    int held() {
        return room.size() - lines.startable();
    }

    /** Returns which requests may start without being asked about, or null if none may. */
    Bypass.@Nullable Terms terms() {
        return room.size() == 0 ? terms : null;
    }

    private void reviseTerms() {
        RouteKey claimant = null;
        for (Route<Request> route : routes.all()) {
            claimant = allowance.keepsOnlyFor(route) ? route.key() : claimant;
        }
        terms = limit.isOn() || overload.level() != Level.NONE
                ? null
                : new Bypass.Terms(lastTick + TICK_NANOS, allowance.unreserved(), claimant);
    }

    /** Gives a request its route, before it is added or counted as shed. */
    void assign(Request request) {
        request.assign(routes.of(request.routeKey(), seconds(lastTick)));
    }

    void add(Request request) {
        request.enter(tenants.enter(request.tenant()));
        room.add(request);
        lines.add(request);
        arrived(request.route());
    }

    private void arrived(Route<?> route) {
        route.load().arrived();
        if (!route.isPatient()) {
            overload.arrived();
        }
    }

    /** Takes out a request that will not run. */
    void remove(Request request) {
        room.remove(request);
        if (request.passedOver) {
            request.route().countPassedOver(-1);
        } else {
            lines.remove(request, false);
        }
        tenants.leave(request.owner());
    }

    /**
     * Takes out the request that is to start.
     *
     * @param taskPosition where the oldest plain task stands
     * @return null if none may start, or that task goes first
     */
    @Nullable
    Request start(long now, long taskPosition) {
        boolean inOrder = overload.level() == Level.NONE;
        Request request = lines.next(inOrder);
        // Out of order, the oldest request may never start, and tasks cannot be shed: they must not wait for it.
        if (request == null || taskPosition < (inOrder ? request.position() : Long.MAX_VALUE)) {
            return null;
        }
        room.remove(request);
        lines.remove(request, true);
        request.run.began = now;
        request.run.seeRunning();
        started(request.run, request.route(), request.owner());
        return request;
    }

    /** Counts a request that arrived and started by the {@link Bypass}. */
    void passed(Run run) {
        Route<Request> route = routes.of(run.key, seconds(lastTick));
        arrived(route);
        started(run, route, tenants.enter(run.tenant));
    }

    private void started(Run run, Route<?> route, Tenants.Tenant owner) {
        run.countFor(route, owner);
        route.load().started(run.began);
        owner.started(++turns);
        allowance.countRunning(1);
    }

    void finished(Run run) {
        Route<?> route = run.route();
        route.load().finished(run.began, run.ended());
        run.owner().finished();
        tenants.leave(run.owner());
        allowance.countRunning(-1);
        if (!route.isPatient()) {
            overload.finished();
        }
    }

    /** Returns whether a newcomer to a full queue might have more right to a place than some who wait. */
    boolean mightDisplace(Request request) {
        Route<Request> route = request.route();
        return room.size() > route.inLine() || (request.tenant() != null && room.size() > 0) || route.hasTenants();
    }

    /** Returns the request that gives up its place in a full queue to this one, if any does. */
    @Nullable
    Request displacedBy(Request request, boolean threadIsFree) {
        Route<Request> route = request.route();
        if (route.inLine() == 0 && threadIsFree && allowance.letsStart(route, allowance.kept(lines.size() + 1))) {
            return null;
        }
        Request oldest = room.oldestOrdinary();
        return oldest != null && oldest.passedOver
                ? oldest
                : lines.yielding(
                        route.key().priority(),
                        route.inLine(tenants.find(request.tenant())),
                        settings.get().strictFifo());
    }

    /** Learns from the time since the last tick, if one is due. Returns whether it was. */
    boolean tick(long now) {
        if (now - lastTick < TICK_NANOS) {
            return false;
        }
        Settings current = settings.get();
        Request oldest = room.oldest();
        boolean crowded = oldest != null && now - oldest.arrival() > TICK_NANOS;
        boolean trouble = limit.isOn() || Congestion.isBrewing(routes.loads(), seconds(lastTick));
        lastTick = now;
        List<Load> waiting = new ArrayList<>();
        for (Route<Request> route : routes.all()) {
            boolean waits = crowded && route.waiting() > 0;
            route.load().tick(seconds(now), now, waits, trouble);
            if (waits && !route.isPatient()) {
                waiting.add(route.load());
            }
        }
        allowance.sample(seconds(now), unfinished.getAsInt() - room.size());
        allowance.refresh();
        if (current.adaptive()) {
            boolean saturated = overload.isBackedUp() && allowance.free() <= allowance.kept(lines.size());
            boolean shedding = overload.level() == Level.LASTING;
            limit.tick(routes.loads(), seconds(now), current.maxThreads(), saturated, shedding);
        }
        if (!current.strictFifo()) {
            Request first = room.oldestOrdinary();
            double longestWait = first == null ? 0 : (now - first.arrival()) / 1e9;
            overload.tick(seconds(now), waiting, longestWait, current.maxQueueWaitNanos() / 1e9, limit);
        }
        if (overload.level() == Level.LASTING) {
            passOverStale(now);
        }
        reviseTerms();
        return true;
    }

    /** A request that has been passed over never starts: served when the load eases, it would set the worst latency. */
    private void passOverStale(long now) {
        lines.spareWhatFits(routes.all());
        for (Request request = room.oldestOrdinary(); request != null; request = WaitingRoom.after(request)) {
            double overdue = (now - request.arrival()) / 1e9 - overload.staleAfter();
            if (overdue < 0) {
                return;
            }
            if (!request.passedOver && !lines.spares(request, overdue)) {
                lines.remove(request, false);
                request.passedOver = true;
                request.route().countPassedOver(1);
                overload.passedOver();
            }
        }
    }

    /** Returns the requests that have been passed over, when it is time to shed them. */
    List<Request> surplus(long now) {
        int count = room.size() - lines.size();
        List<Request> surplus = new ArrayList<>();
        if (overload.sweeps(seconds(now), count)) {
            for (Request request = room.oldestOrdinary();
                    request != null && surplus.size() < count;
                    request = WaitingRoom.after(request)) {
                if (request.passedOver) {
                    surplus.add(request);
                }
            }
        }
        return surplus;
    }

    /** Returns whether ticks must come even while nothing waits. */
    boolean isWatching() {
        return limit.isOn() || limit.hasNews();
    }

    @Nullable
    String pollNews() {
        return limit.pollNews();
    }

    void settingsChanged() {
        Settings current = settings.get();
        if (!current.adaptive()) {
            limit.end(seconds(lastTick), "learning was turned off");
        }
        if (current.strictFifo()) {
            overload.end();
        }
        allowance.refresh();
        reviseTerms();
    }

    Traffic traffic() {
        int kept = held() > 0 ? allowance.keptIdle(lines.size()) : 0;
        return new Traffic(Math.min(limit.value(), settings.get().maxThreads()), kept, routes.stats());
    }
}
