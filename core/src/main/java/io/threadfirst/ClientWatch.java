package io.threadfirst;

import java.time.Duration;

/**
 * Times one request's waits for its client, by the rules at {@link GateOptions#withClientTimeout}. It is for those who
 * write an adapter, and comes from {@link RequestGate#watchClient}. Only an open wait is timed, and a watch with none
 * holds no resources. Any thread may call it.
 */
public interface ClientWatch {
    /** Opens a wait, unless one is open: a read or write cannot go on until the client acts. */
    void beginWait();

    /** Reports bytes that have moved, during a wait or outside one. */
    void progress(long bytes);

    /** Ends the wait, if one is open. */
    void endWait();

    /** Replaces the gate's client timeout, for this request. */
    void setTimeout(Duration timeout);
}
