package io.threadfirst;

/** A request's place in the queue. */
public interface Ticket {

    /**
     * Takes the request back if it is still waiting, as when its client has left. That frees its slot at once and is
     * not counted as shedding.
     *
     * @return true if neither {@link Sheddable#run} nor {@link Sheddable#shed} will be called; false if one of them
     *     has been or will be, or the request was withdrawn before
     */
    boolean withdraw();
}
