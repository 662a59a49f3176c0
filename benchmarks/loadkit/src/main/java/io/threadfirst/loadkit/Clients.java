package io.threadfirst.loadkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.threadfirst.loadkit.Load.Arrival;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Plays all the clients of one {@link Load} on one selector. A key's attachment is its exchange; a free key has none. */
final class Clients implements Closeable {
    private record Exchange(Arrival arrival, SelectionKey key, ResponseReader response, long lagNanos) {}

    private final InetSocketAddress server;
    private final long patienceNanos;
    private final Selector selector;
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(16 * 1024);
    private final ArrayDeque<SelectionKey> free = new ArrayDeque<>();
    /** Oldest first, so that only the head can have run out of patience. */
    private final Set<Exchange> unanswered = new LinkedHashSet<>();

    private final PriorityQueue<Arrival> unsent = new PriorityQueue<>(Arrival.EARLIEST_FIRST);
    private final List<Call> calls = new ArrayList<>();
    private long start;

    Clients(int port, long patienceNanos) throws IOException {
        this.server = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        this.patienceNanos = patienceNanos;
        this.selector = Selector.open();
    }

    Calls run(List<Arrival> arrivals, int connections) throws IOException, InterruptedException {
        for (int i = 0; i < connections; i++) {
            free.add(register(SocketChannel.open(server)));
        }
        if (connections > 0) {
            // A connection is established before the server has accepted it.
            Thread.sleep(200);
        }
        unsent.addAll(arrivals);
        start = System.nanoTime();
        Thread ticker = new Thread(() -> tick(arrivals), "load-ticker");
        ticker.start();
        try {
            while (!unsent.isEmpty() || !unanswered.isEmpty()) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                while (!unsent.isEmpty() && unsent.element().dueNanos() <= now()) {
                    send(unsent.remove());
                }
                selector.select(5);
                for (SelectionKey key : selector.selectedKeys()) {
                    serve(key);
                }
                selector.selectedKeys().clear();
                giveUpOnLate();
            }
        } finally {
            ticker.interrupt();
            ticker.join();
        }
        calls.sort(Comparator.comparingLong(Call::dueNanos));
        return new Calls(List.copyOf(calls));
    }

    /** A selector's own timeout counts in milliseconds, and that lateness would be charged to the server. */
    private void tick(List<Arrival> arrivals) {
        for (Arrival arrival : arrivals) {
            while (now() < arrival.dueNanos()) {
                if (Thread.interrupted()) {
                    return;
                }
                LockSupport.parkNanos(arrival.dueNanos() - now());
            }
            selector.wakeup();
        }
    }

    private long now() {
        return System.nanoTime() - start;
    }

    private SelectionKey register(SocketChannel channel) throws IOException {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        return channel.register(selector, SelectionKey.OP_READ);
    }

    private void send(Arrival arrival) throws IOException {
        SelectionKey key = free.isEmpty() ? register(SocketChannel.open()) : free.poll();
        Exchange exchange = new Exchange(arrival, key, new ResponseReader(), now() - arrival.dueNanos());
        key.attach(exchange);
        unanswered.add(exchange);
        SocketChannel channel = (SocketChannel) key.channel();
        try {
            if (channel.isConnected() || channel.connect(server)) {
                write(exchange);
            } else {
                key.interestOps(SelectionKey.OP_CONNECT);
            }
        } catch (IOException e) {
            end(exchange, Call.BROKEN, false);
        }
    }

    private static void write(Exchange exchange) throws IOException {
        String request = "GET " + exchange.arrival().path() + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
        // The socket's buffer is empty, so it takes these few bytes whole.
        ((SocketChannel) exchange.key().channel()).write(ByteBuffer.wrap(request.getBytes(ISO_8859_1)));
    }

    private void serve(SelectionKey key) throws IOException {
        SocketChannel channel = (SocketChannel) key.channel();
        if (!key.isValid()) {
            return;
        }
        if (!(key.attachment() instanceof Exchange exchange)) {
            // The server has closed a free connection.
            free.remove(key);
            channel.close();
            return;
        }
        try {
            if (channel.isConnectionPending()) {
                if (channel.finishConnect()) {
                    key.interestOps(SelectionKey.OP_READ);
                    write(exchange);
                }
                return;
            }
            if (channel.read(buffer.clear()) < 0) {
                throw new EOFException();
            }
            if (!exchange.response().accept(buffer.flip())) {
                return;
            }
        } catch (IOException e) {
            end(exchange, Call.BROKEN, false);
            return;
        }
        end(exchange, exchange.response().status(), !exchange.response().closesConnection());
    }

    private void giveUpOnLate() throws IOException {
        while (!unanswered.isEmpty()) {
            Exchange oldest = unanswered.iterator().next();
            if (now() - oldest.arrival().dueNanos() <= patienceNanos) {
                return;
            }
            end(oldest, Call.GAVE_UP, false);
        }
    }

    private void end(Exchange exchange, int status, boolean reusable) throws IOException {
        Arrival arrival = exchange.arrival();
        long now = now();
        long latency = now - arrival.dueNanos();
        int outcome = latency > patienceNanos ? Call.GAVE_UP : status;
        calls.add(new Call(arrival.path(), arrival.dueNanos(), outcome, latency, exchange.lagNanos()));
        unanswered.remove(exchange);
        exchange.key().attach(null);
        if (reusable) {
            free.add(exchange.key());
        } else {
            exchange.key().channel().close();
        }
        arrival.next(outcome, now).ifPresent(unsent::add);
    }

    @Override
    public void close() throws IOException {
        for (SelectionKey key : selector.keys()) {
            key.channel().close();
        }
        selector.close();
    }
}
