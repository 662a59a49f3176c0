package io.threadfirst.jetty;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.server.AbstractConnector;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.Server;

/**
 * A connector that shuts down cuts every connection's idle timeout to a second. That is meant for idle connections, but
 * it also resets an HTTP/2 request whose handler is silent for that long, and fails a slow upload. So it is put off
 * until the running requests have ended.
 */
final class ShutdownGrace {
    private ShutdownGrace() {}

    static void extend(Server server, CompletableFuture<Void> drained) {
        for (Connector connector : server.getConnectors()) {
            if (connector instanceof AbstractConnector adjustable && adjustable.getShutdownIdleTimeout() > 0) {
                extend(adjustable, drained);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // nothing waits for the restoring
    private static void extend(AbstractConnector connector, CompletableFuture<Void> drained) {
        long brief = connector.getShutdownIdleTimeout();
        connector.setShutdownIdleTimeout(connector.getIdleTimeout());
        drained.whenComplete((done, gaveUp) -> {
            connector.setShutdownIdleTimeout(brief);
            // Later rather than now, since the connector may be handing out the long timeout at this moment.
            connector.getScheduler().schedule(() -> closeIdle(connector, brief), brief, TimeUnit.MILLISECONDS);
        });
    }

    private static void closeIdle(AbstractConnector connector, long idleMillis) {
        // A shared scheduler can outlast a restart.
        if (connector.isShutdown()) {
            connector.getConnectedEndPoints().forEach(endPoint -> endPoint.setIdleTimeout(idleMillis));
        }
    }
}
