package io.threadfirst.loadkit.incident;

import io.threadfirst.loadkit.Calls;
import java.time.Duration;
import java.util.concurrent.Callable;

/**
 * Something that happens to a server.
 *
 * @param patience how long a client waits before it closes its connection
 * @param backend opens a backend for one server
 */
public record Incident(
        String id, String title, Kind kind, Duration patience, Traffic traffic, Callable<Backend> backend) {
    /** The route that is in good order while another is not. */
    public static final String HEALTHY = "/products";

    /** What a server should do about it. */
    public enum Kind {
        /** More is offered than can be done: do as much as possible, and refuse the rest promptly. */
        OVERLOAD,
        /** One route is in trouble: keep serving the {@link #HEALTHY} one. */
        ROUTE,
        /** It only looks like trouble: serve everything. */
        FITS
    }

    /** Returns the calls by which a server is judged. */
    public Calls judged(Calls all) {
        return kind == Kind.ROUTE ? all.where(call -> call.path().equals(HEALTHY)) : all;
    }
}
