package io.threadfirst.jetty;

import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.Executor;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * Finds the HTTP/1 clients that left while their requests waited. Jetty does not look at a connection until its request
 * is over, so this polls the sockets with a selector of its own, and reads nothing from them.
 *
 * <p>A client that has closed looks just like one that has only finished sending, and still wants its answer. One byte of
 * TCP urgent data tells them apart: it is no part of the stream, so the second never sees it, while the first replies
 * with a reset.
 */
final class Departures {
    private static final long LOOK_MILLIS = 500;
    private static final String PROBED = Departures.class.getName() + ".probed";

    private final Sweeper<Entry> sweeper;

    /** Lets go of its request when that stops waiting, which is usually long before the next look. */
    static final class Entry {
        private volatile @Nullable GatedRequest request;

        Entry(GatedRequest request) {
            this.request = request;
        }

        void clear() {
            request = null;
        }
    }

    Departures(Scheduler scheduler, Executor executor) {
        this.sweeper = new Sweeper<>(scheduler, LOOK_MILLIS, executor, Departures::look);
    }

    void watch(Entry entry) {
        sweeper.add(entry);
    }

    private static void look(List<Entry> entries) {
        entries.removeIf(entry -> entry.request == null);
        if (entries.isEmpty()) {
            return;
        }
        // Only for the moment, since a socket that is registered anywhere cannot finish closing.
        try (Selector selector = Selector.open()) {
            entries.forEach(entry -> register(entry, selector));
            // One call reports a limited number, and a cancelled key makes room for the next.
            int found;
            do {
                found = selector.selectNow(Departures::examine);
            } while (found > 0);
        } catch (IOException outOfDescriptors) {
            // The requests run or expire as usual, unless the next look has better luck.
        }
    }

    private static void register(Entry entry, Selector selector) {
        GatedRequest request = entry.request;
        if (request == null || !(request.socket().getTransport() instanceof SocketChannel channel)) {
            entry.clear();
            return;
        }
        try {
            channel.register(selector, SelectionKey.OP_READ | SelectionKey.OP_CONNECT, request);
        } catch (IOException | CancelledKeyException closed) {
            request.clientLeft();
        }
    }

    private static void examine(SelectionKey key) {
        GatedRequest request = (GatedRequest) key.attachment();
        try {
            int ready = key.readyOps();
            key.cancel();
            // A connected socket is ready to connect only in that an error makes it ready for everything.
            if ((ready & SelectionKey.OP_CONNECT) != 0) {
                request.clientLeft();
            } else {
                probeIfEnded((SocketChannel) key.channel(), request.getConnectionMetaData());
            }
        } catch (IOException | CancelledKeyException | UnsupportedOperationException cannotTell) {
            // If the socket is broken, the next look shows that.
        }
    }

    private static void probeIfEnded(SocketChannel channel, ConnectionMetaData connection) throws IOException {
        // Only once, since a second urgent byte would push the first into the stream.
        if (channel.socket().getInputStream().available() == 0 && connection.setAttribute(PROBED, true) == null) {
            channel.socket().sendUrgentData('\n');
        }
    }
}
