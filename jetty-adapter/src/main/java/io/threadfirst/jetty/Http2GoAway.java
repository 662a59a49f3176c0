package io.threadfirst.jetty;

import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.time.Timer;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.jetty.http2.ErrorCode;
import org.eclipse.jetty.http2.HTTP2Connection;
import org.eclipse.jetty.http2.HTTP2Session;
import org.eclipse.jetty.http2.frames.GoAwayFrame;
import org.eclipse.jetty.http2.frames.PingFrame;
import org.eclipse.jetty.http2.server.AbstractHTTP2ServerConnectionFactory;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.ssl.SslConnection;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.Graceful;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;
import org.eclipse.jetty.util.thread.Scheduler;

/**
 * Tells HTTP/2 clients of a graceful stop. Jetty has a bean for that, but it never forgets the stop, and so turns away
 * every connection after a restart. This stands in for it while the server stops.
 *
 * <p>Jetty also sends the final GOAWAY the moment that a connection has no stream, which drops the requests that are on
 * their way. So this gives the warning first, and the final one only after a PING has come back.
 *
 * <p>HTTP/2 is optional, so this class must be loaded only for a factory that speaks it.
 */
final class Http2GoAway implements Connection.Listener {
    private static final long LONGEST_ROUND_TRIP_MILLIS = 1_000;
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Timer timer;
    private final long roundTripNanos;

    private Http2GoAway(Connector connector, Clock clock) {
        Scheduler scheduler = connector.getScheduler();
        this.timer = clock.bind((action, nanos) -> scheduler.schedule(action, nanos, TimeUnit.NANOSECONDS)::cancel);
        this.roundTripNanos = TimeUnit.MILLISECONDS.toNanos(
                Math.min(LONGEST_ROUND_TRIP_MILLIS, connector.getServer().getStopTimeout() / 4));
    }

    /** Returns what to run once the connector has stopped. */
    static Runnable begin(Connector connector, ConnectionFactory factory, Clock clock) {
        if (!(factory instanceof AbstractHTTP2ServerConnectionFactory http2)) {
            return () -> {};
        }
        Collection<Graceful> replaced = http2.getBeans(Graceful.class).stream()
                .filter(Connection.Listener.class::isInstance)
                .toList();
        // Removing a managed bean would stop it. In early releases of 12.0 this one has no life cycle.
        List<Graceful> managed = replaced.stream().filter(http2::isManaged).toList();
        managed.forEach(http2::unmanage);
        replaced.forEach(http2::removeBean);
        Http2GoAway standIn = new Http2GoAway(connector, clock);
        http2.addEventListener(standIn);
        connector.getConnectedEndPoints().forEach(endPoint -> standIn.onOpened(endPoint.getConnection()));
        return () -> {
            http2.removeEventListener(standIn);
            replaced.forEach(bean -> http2.addBean(bean, managed.contains(bean)));
        };
    }

    @Override
    public void onOpened(Connection connection) {
        if (connection instanceof SslConnection tls) {
            onOpened(tls.getSslEndPoint().getConnection());
        } else if (connection instanceof HTTP2Connection http2) {
            sendAway(http2);
        }
    }

    private void sendAway(HTTP2Connection connection) {
        HTTP2Session session = connection.getSession();
        AtomicBoolean warned = new AtomicBoolean();
        Runnable onceWarned = () -> {
            if (warned.compareAndSet(false, true)) {
                finishWhenIdle(session);
            }
        };
        Http2FloodGuard guard = Http2Hooks.guardOf(connection);
        if (guard != null) {
            guard.goingAway(onceWarned);
        }
        timer.schedule(onceWarned, roundTripNanos);
        // One after the other, since Jetty lets a PING jump the queue.
        Callback thenPing =
                Callback.from(InvocationType.NON_BLOCKING, () -> session.ping(new PingFrame(false), Callback.NOOP));
        session.frames(null, List.of(GoAwayFrame.GRACEFUL), thenPing);
    }

    /** Some clients drop an answer that they have not read yet if the final GOAWAY is right behind it. */
    private void finishWhenIdle(HTTP2Session session) {
        if (session.getStreams().isEmpty()) {
            Runnable finalGoAway = () -> session.close(ErrorCode.NO_ERROR.code, "stop", Callback.NOOP);
            timer.schedule(finalGoAway, roundTripNanos / 10);
        } else if (!session.isDisconnected()) {
            timer.schedule(() -> finishWhenIdle(session), POLL_NANOS);
        }
    }
}
