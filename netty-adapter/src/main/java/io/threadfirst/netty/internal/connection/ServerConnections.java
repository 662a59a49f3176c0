package io.threadfirst.netty.internal.connection;

import io.netty.channel.Channel;
import io.netty.channel.ServerChannel;
import io.netty.util.Attribute;
import io.netty.util.AttributeKey;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.GlobalEventExecutor;
import io.netty.util.concurrent.Promise;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A server channel's connections, kept so that they can be stopped together. */
public final class ServerConnections {
    private static final AttributeKey<ServerConnections> KEY =
            AttributeKey.valueOf(ServerConnections.class, "connections");

    /** One connection; both methods are called from any thread. */
    interface Stoppable {
        /** Starts the graceful stop. */
        void stop();

        /** Closes at once. */
        void abort();
    }

    private final Channel channel;
    private final Set<Stoppable> connections = ConcurrentHashMap.newKeySet();
    private final Promise<Boolean> stopped = GlobalEventExecutor.INSTANCE.newPromise();
    private final ServerMemory memory = new ServerMemory();
    private volatile boolean stopping;
    private volatile boolean listening = true;

    private ServerConnections(Channel channel) {
        this.channel = channel;
    }

    public static ServerConnections of(Channel channel) {
        Attribute<ServerConnections> attribute = channel.attr(KEY);
        if (attribute.get() == null) {
            attribute.setIfAbsent(new ServerConnections(channel));
        }
        return attribute.get();
    }

    ServerMemory memory() {
        return memory;
    }

    boolean isStopping() {
        return stopping;
    }

    void add(Stoppable connection) {
        connections.add(connection);
        // A stop that began just now may have looked before the connection was added.
        if (stopping) {
            connection.stop();
        }
    }

    void remove(Stoppable connection) {
        connections.remove(connection);
        checkStopped();
    }

    public Future<Boolean> stop(Duration timeout) {
        stopping = true;
        if (channel instanceof ServerChannel && channel.isOpen()) {
            channel.close().addListener(closed -> stopConnections());
        } else {
            stopConnections();
        }
        Future<?> deadline = GlobalEventExecutor.INSTANCE.schedule(
                this::giveUp, TimeUnit.MILLISECONDS.convert(timeout), TimeUnit.MILLISECONDS);
        return stopped.addListener(done -> deadline.cancel(false));
    }

    private void stopConnections() {
        listening = false;
        connections.forEach(Stoppable::stop);
        checkStopped();
    }

    private void checkStopped() {
        if (!listening && connections.isEmpty()) {
            stopped.trySuccess(true);
        }
    }

    private void giveUp() {
        stopped.trySuccess(connections.isEmpty());
        connections.forEach(Stoppable::abort);
    }
}
