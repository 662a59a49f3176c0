package io.threadfirst.undertow;

import io.threadfirst.internal.time.Clock;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * The last part of a graceful stop, which keeps connections open while their clients may still write. A closed socket
 * answers that with a reset, which discards the responses that the client has not read yet.
 */
final class Linger {
    private static final long POLL_MILLIS = 5;
    /** A client that has just had its answer may be sending its next request, which should be shed and not cut off. */
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    /** A proxy uses up its idle connections one by one. Clients that never stop sending get only this long. */
    private static final long LONGEST_FOR_QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);

    interface Client {
        /** The stopping thread asks this until all say yes. */
        boolean isReadyToClose(long now);

        /** Called when the I/O threads have ended. */
        default void serverStopped() {}
    }

    private final Set<Client> clients = ConcurrentHashMap.newKeySet();
    private final Clock clock;
    private volatile long lastRefusal;

    Linger(Clock clock) {
        this.clock = clock;
    }

    /** Notes a request that came too late to be served. */
    void requestRefused() {
        lastRefusal = clock.nanoTime();
    }

    void add(Client client) {
        clients.add(client);
    }

    void remove(Client client) {
        clients.remove(client);
    }

    /** {@code timeoutNanos} is the caller's limit on this blocking call, so it is in real time. */
    void await(long timeoutNanos) throws InterruptedException {
        long realStart = System.nanoTime();
        long began = clock.nanoTime();
        lastRefusal = began;
        while (System.nanoTime() - realStart < timeoutNanos) {
            long now = clock.nanoTime();
            boolean ready = true;
            for (Client client : clients) {
                ready &= client.isReadyToClose(now);
            }
            if (ready && (now - lastRefusal >= QUIET_NANOS || now - began >= LONGEST_FOR_QUIET_NANOS)) {
                return;
            }
            TimeUnit.MILLISECONDS.sleep(POLL_MILLIS);
        }
    }

    void end() {
        clients.forEach(Client::serverStopped);
    }
}
