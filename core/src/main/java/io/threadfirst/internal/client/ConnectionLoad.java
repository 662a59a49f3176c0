package io.threadfirst.internal.client;

import io.threadfirst.ShedReason;
import io.threadfirst.Sheddable;
import io.threadfirst.internal.route.RouteKey;
import io.threadfirst.internal.settings.LiveSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Counts one connection's waiting requests, and its handlers that run on after their streams were cancelled. To the
 * server such a stream is gone, so its own limit lets the client open another, and another.
 *
 * <p>Cancelled handlers hold back only their own routes, because the client may be a proxy that sends every route down
 * one connection, and gives up on a stalled one.
 */
public final class ConnectionLoad {
    private static final int WAITING_ALLOWED = 1_000;
    /** Even in a tiny pool: a cancelled handler is most often about to return. */
    private static final int CANCELLED_ALLOWED = 4;

    private enum State {
        NEW,
        WAITING,
        RUNNING,
        CANCELLED,
        ENDED
    }

    private final LiveSettings settings;
    private final int maxStreams;
    private final int maxWaiting;
    private final AtomicInteger waiting = new AtomicInteger();
    private final Map<RouteKey, Integer> cancelledByRoute = new HashMap<>();
    private volatile int cancelled;

    public ConnectionLoad(LiveSettings settings, int maxStreams) {
        this.settings = settings;
        this.maxStreams = maxStreams;
        this.maxWaiting = maxStreams == Integer.MAX_VALUE ? WAITING_ALLOWED : Math.max(WAITING_ALLOWED, maxStreams);
    }

    public Stream stream(Sheddable request) {
        return new Stream(request);
    }

    private boolean hasRoomFor(RouteKey route) {
        return waiting.get() < maxWaiting && (cancelled < mostCancelled() || !hasCancelled(route));
    }

    private int mostCancelled() {
        return Math.min(maxStreams, Math.max(CANCELLED_ALLOWED, settings.get().maxThreads() / 2));
    }

    private synchronized boolean hasCancelled(RouteKey route) {
        return cancelledByRoute.containsKey(route);
    }

    private synchronized void countCancelled(RouteKey route, int change) {
        cancelled = cancelled + change;
        cancelledByRoute.merge(route, change, (before, more) -> before + more == 0 ? null : before + more);
    }

    /** Stands in for a request, to see it start and end. One that never enters, being exempt, is not counted. */
    public final class Stream implements Sheddable {
        private final Sheddable request;
        private final AtomicReference<State> state = new AtomicReference<>(State.NEW);
        /** Published by the change to {@code WAITING}. */
        private RouteKey route = RouteKey.OTHER;

        private Stream(Sheddable request) {
            this.request = request;
        }

        /** Counts the request as waiting, or returns false if the connection has no room for it. */
        public boolean enter(RouteKey its) {
            if (!hasRoomFor(its)) {
                return false;
            }
            route = its;
            if (state.compareAndSet(State.NEW, State.WAITING)) {
                waiting.incrementAndGet();
            }
            return true;
        }

        /** Notes that the client gave up too late to withdraw the request, which may not have begun to run yet. */
        public void cancel() {
            if (stopWaiting(State.CANCELLED) || state.compareAndSet(State.RUNNING, State.CANCELLED)) {
                countCancelled(route, 1);
            }
        }

        private boolean stopWaiting(State next) {
            boolean stopped = state.compareAndSet(State.WAITING, next);
            if (stopped) {
                waiting.decrementAndGet();
            }
            return stopped;
        }

        public void end() {
            State last = state.getAndSet(State.ENDED);
            if (last == State.WAITING) {
                waiting.decrementAndGet();
            } else if (last == State.CANCELLED) {
                countCancelled(route, -1);
            }
        }

        @Override
        public void run() {
            stopWaiting(State.RUNNING);
            try {
                request.run();
            } finally {
                end();
            }
        }

        @Override
        public void shed(ShedReason reason) {
            end();
            request.shed(reason);
        }

        @Override
        public String toString() {
            return request.toString();
        }
    }
}
