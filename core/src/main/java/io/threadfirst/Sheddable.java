package io.threadfirst;

/**
 * A request: work that is better refused than done late. Unless its {@link Ticket} is withdrawn, the pool calls
 * exactly one of {@link #run} and {@link #shed}, once.
 *
 * @see ThreadFirstExecutor#admit
 */
public interface Sheddable extends Runnable {

    /**
     * Tells the request that it will never run. The call may come on the submitting thread before {@code admit}
     * returns, on another request's submitter, on a worker, or on the pool's timer, so it must not block.
     *
     * @param reason why the request was shed
     */
    void shed(ShedReason reason);
}
