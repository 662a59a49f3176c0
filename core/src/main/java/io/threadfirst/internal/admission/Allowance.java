package io.threadfirst.internal.admission;

import io.threadfirst.internal.learn.Limit;
import io.threadfirst.internal.learn.Load;
import io.threadfirst.internal.learn.Reserve;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.settings.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How many requests may start: under their routes' own limits, the learned limit, and the room kept for others. */
final class Allowance {
    private final LiveSettings settings;
    private final List<Load> loads;
    private final Limit limit;
    private int running;
    private int tasks;
    private int tasksLastSeen;
    private int mostKept;
    private boolean faltering;
    private @Nullable Load onlySteady;

    Allowance(LiveSettings settings, List<Load> loads, Limit limit) {
        this.settings = settings;
        this.loads = loads;
        this.limit = limit;
    }

    void countRunning(int change) {
        running += change;
    }

    /**
     * Comes once a tick. Plain tasks count only if they stay, and for at most half of the threads, so that
     * a stream of tasks cannot keep requests from their turn.
     *
     * @param unfinished the tasks, and the requests that are running
     */
    void sample(double now, int unfinished) {
        faltering = Reserve.isFaltering(loads, now);
        int seen = Math.max(0, unfinished - running);
        tasks = Math.min(Math.min(seen, tasksLastSeen), settings.get().maxThreads() / 2);
        tasksLastSeen = seen;
    }

    /** Returns how many threads no request is using. */
    int free() {
        return settings.get().maxThreads() - running;
    }

    /** Comes after the loads or the settings have changed. */
    void refresh() {
        Settings current = settings.get();
        mostKept = current.adaptive() ? Reserve.ceiling(loads, current.maxThreads()) : 0;
        onlySteady = Reserve.onlyClaimant(loads);
    }

    /** Returns how many threads may be in use before {@link #kept} can be more than none. */
    int unreserved() {
        return mostKept == 0 ? Integer.MAX_VALUE : settings.get().maxThreads() - mostKept;
    }

    /** Returns whether no threads are kept for any other route than this one. */
    boolean keepsOnlyFor(Route<?> route) {
        return route.load() == onlySteady;
    }

    /**
     * Returns how many of the {@link #free} threads are kept, if that can matter to so many waiting requests. Those that
     * plain tasks hold come on top, since they are of no use to a route.
     */
    int kept(int waiting) {
        int kept = mostKept == 0 || waiting + mostKept + tasks <= free()
                ? 0
                : Reserve.kept(loads, settings.get().maxThreads(), faltering);
        return kept == 0 ? 0 : kept + tasks;
    }

    /** Returns how many threads stand idle because they are kept. */
    int keptIdle(int waiting) {
        return Math.max(0, Math.min(kept(waiting), free()) - tasks);
    }

    /** Returns how many more of a route's requests may start in the room that is kept. */
    int unclaimed(Route<?> route) {
        Settings current = settings.get();
        return current.adaptive() ? Reserve.unclaimed(route.load(), current.maxThreads()) : 0;
    }

    boolean letsStart(Route<?> route, int kept) {
        return route.load().running() < route.key().maxConcurrent()
                && (!route.load().isLimited() || limit.room() > 0)
                && (kept == 0 || free() > kept || unclaimed(route) > 0);
    }

    /**
     * Returns how many of these routes' requests may start. Each start changes the claims, so this is asked again after
     * it. It is positive exactly when {@link #letsStart} holds for one of them.
     */
    int startable(List<Route<Request>> waiting, int kept) {
        int claimed = 0;
        int beyond = 0;
        int limitedClaimed = 0;
        int limitedBeyond = 0;
        for (int i = 0; i < waiting.size(); i++) {
            Route<Request> route = waiting.get(i);
            int all = route.startable();
            int own = kept == 0 ? all : Math.min(all, unclaimed(route));
            if (route.load().isLimited()) {
                limitedClaimed += own;
                limitedBeyond += all - own;
            } else {
                claimed += own;
                beyond += all - own;
            }
        }
        int room = limitedClaimed + limitedBeyond == 0 ? 0 : limit.room();
        limitedClaimed = Math.min(limitedClaimed, room);
        beyond += Math.min(limitedBeyond, room - limitedClaimed);
        // Waiting for a thread is the ledger's affair, and costs far less than being held.
        return claimed + limitedClaimed + (kept == 0 ? beyond : Math.min(beyond, Math.max(0, free() - kept)));
    }
}
