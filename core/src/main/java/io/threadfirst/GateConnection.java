package io.threadfirst;

/**
 * The limits on one connection that carries many requests at once. It is for those who write an adapter, and comes from
 * {@link RequestGate#connection}. A request that is not exempt is shed as {@link ShedReason#CONNECTION_LIMIT} if
 *
 * <ul>
 *   <li>1,000 of the connection's requests wait already, or as many as its stream limit if that is higher, or
 *   <li>its {@linkplain GateTicket#cancel cancelled} handlers that still run have reached that stream limit or half of
 *       {@code maxThreads} (at least 4), and one of them is of this request's route.
 * </ul>
 */
public interface GateConnection {
    /** As {@link RequestGate#ticketFor}, for a request on this connection. */
    GateTicket ticketFor(Sheddable request);
}
