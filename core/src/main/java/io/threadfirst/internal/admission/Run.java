package io.threadfirst.internal.admission;

import io.threadfirst.internal.admission.Tenants.Tenant;
import io.threadfirst.internal.route.RouteKey;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A request's time on a thread. It does not refer to the request, lest an idle pool keep the user's objects alive. */
final class Run {
    private static final int UNSEEN = 0;
    private static final int SEEN = 1;
    private static final int ENDED_UNSEEN = 2;
    private static final AtomicIntegerFieldUpdater<Run> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Run.class, "state");

    RouteKey key = RouteKey.OTHER;

    @Nullable
    String tenant;

    long began;
    private long ended;
    /** Settles the race between its end and the policy's first look at it. */
    private volatile int state;

    /** The link of the {@link RunLog}. */
    @Nullable
    Run earlier;

    // These belong to the policy, under the scheduler's lock.
    private @Nullable Route<?> route;
    private @Nullable Tenant owner;

    /** Notes whose counts include it. */
    void countFor(Route<?> route, Tenant owner) {
        this.route = route;
        this.owner = owner;
    }

    boolean isCounted() {
        return route != null;
    }

    /** Returns false if it has ended. If it has not, its end will have to be reported. */
    boolean seeRunning() {
        return state == UNSEEN && STATE.compareAndSet(this, UNSEEN, SEEN);
    }

    /** Returns false if the policy has seen it running, and so must be told. */
    boolean endUnseen(long now) {
        ended = now;
        return STATE.compareAndSet(this, UNSEEN, ENDED_UNSEEN);
    }

    long ended() {
        return ended;
    }

    Route<?> route() {
        return Objects.requireNonNull(route);
    }

    Tenant owner() {
        return Objects.requireNonNull(owner);
    }
}
