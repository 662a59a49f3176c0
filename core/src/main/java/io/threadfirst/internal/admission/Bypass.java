package io.threadfirst.internal.admission;

import io.threadfirst.Priority;
import io.threadfirst.internal.queue.TaskChain;
import io.threadfirst.internal.route.RouteKey;
import io.threadfirst.internal.worker.Ledger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The way past the scheduler's lock, for as long as the policy would only start requests in their order. They go through
 * a lock-free queue, and the policy hears of them afterwards. Whoever takes the lock first moves what is still here into
 * the waiting room, as the timer does within a tick of any request that has no thread waiting for it.
 */
final class Bypass {
    /**
     * Which requests the policy has no need to see.
     *
     * @param until the time of the next tick, which an arrival must bring about
     * @param unreserved how many threads may be in use before the room that is kept for some routes can matter
     * @param claimant the route for which all that room is kept, if there is just one
     */
    record Terms(long until, int unreserved, @Nullable RouteKey claimant) {}

    private final TaskChain requests = new TaskChain();
    private final Ledger ledger;
    /** Null while it is closed. */
    private volatile @Nullable Terms terms;
    /** Spares the workers of a pool that only runs plain tasks a look at the queue. */
    private volatile boolean used;

    Bypass(Ledger ledger) {
        this.ledger = ledger;
    }

    /** Null closes it. A request may still slip in afterwards. */
    @SuppressWarnings("ReferenceEquality") // only to spare a write
    void setTerms(@Nullable Terms latest) {
        if (latest != terms) {
            terms = latest;
        }
    }

    boolean isOpen() {
        return terms != null;
    }

    boolean isOpenTo(Request request, int maxThreads) {
        Terms current = terms;
        RouteKey key = request.routeKey();
        if (current == null || request.arrival() - current.until >= 0 || key.maxConcurrent() != Integer.MAX_VALUE) {
            return false;
        }
        int most = current.unreserved == Integer.MAX_VALUE || key.equals(current.claimant)
                ? Integer.MAX_VALUE
                : current.unreserved;
        // A priority or a tenant changes the order, but only of those that must wait for a thread.
        if (key.priority() != Priority.NORMAL || request.tenant() != null) {
            most = Math.min(most, maxThreads);
        }
        return most == Integer.MAX_VALUE || ledger.hasFewerThan(most);
    }

    void add(Request request) {
        if (!used) {
            used = true;
        }
        requests.add(request, false);
    }

    boolean isEmpty() {
        return !used || requests.isEmpty();
    }

    /** Returns about how many are here. */
    long size() {
        long front = used ? requests.frontPosition() : Long.MAX_VALUE;
        return front == Long.MAX_VALUE ? 0 : requests.endPosition() - front;
    }

    /** Returns whether the plain task at this position came before every request here. */
    boolean isBehind(long taskPosition) {
        if (taskPosition == Long.MAX_VALUE) {
            return false;
        }
        TaskChain.Slot first = requests.first();
        return first == null || taskPosition < ((Request) first.stored()).position();
    }

    /** Hands over each request, and only then lets go of it, so that a failure loses none. */
    void drainTo(Consumer<Request> taker) {
        for (TaskChain.Slot first; (first = requests.first()) != null; first.take()) {
            taker.accept((Request) first.stored());
        }
    }

    /** Takes out the oldest. It may have left by another way, so the caller must still claim it. */
    @Nullable
    Request poll() {
        return (Request) requests.poll();
    }
}
