package io.threadfirst.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.threadfirst.loadkit.Together;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Collections;
import java.util.HexFormat;
import java.util.concurrent.Callable;

/**
 * Clients that each send a text message, and the next upon its echo. The frames are ready-made, since a full client
 * would take as much of the machine as the server.
 */
final class WebSocketLoad {
    private static final String TEXT = "x".repeat(100);
    /** Final, text, 100 bytes; a client's frame also has a mask, and zeros leave the text as it is. */
    private static final ByteBuffer MESSAGE = frame("81e400000000");

    private static final ByteBuffer ECHO = frame("8164");
    private static final String UPGRADE = "GET " + WebSocketEcho.PATH + " HTTP/1.1\r\nHost: localhost\r\n"
            + "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            + "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    private static final long PATIENCE_MILLIS = 60_000;

    private WebSocketLoad() {}

    private static ByteBuffer frame(String header) {
        byte[] head = HexFormat.of().parseHex(header);
        return ByteBuffer.allocateDirect(head.length + TEXT.length())
                .put(head)
                .put(TEXT.getBytes(US_ASCII))
                .flip();
    }

    /** Returns echoes a second. Each client gets at least one. */
    static double run(int port, int connections, long millis) throws Exception {
        int threads = LoadTools.clientThreads(connections);
        Callable<Double> share = () -> {
            try (Selector selector = Selector.open()) {
                try {
                    for (int i = 0; i < connections / threads; i++) {
                        open(port, selector);
                    }
                    return exchange(selector, millis);
                } finally {
                    for (SelectionKey key : selector.keys()) {
                        key.channel().close();
                    }
                }
            }
        };
        return Together.run(Collections.nCopies(threads, share)).stream()
                .mapToDouble(Double::doubleValue)
                .sum();
    }

    private static void open(int port, Selector selector) throws IOException {
        SocketChannel channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        channel.write(US_ASCII.encode(UPGRADE));
        ByteBuffer bytes = ByteBuffer.allocate(1024);
        String head = "";
        while (!head.contains("\r\n\r\n") && channel.read(bytes) > 0) {
            head = new String(bytes.array(), 0, bytes.position(), US_ASCII);
        }
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        channel.register(selector, SelectionKey.OP_READ, ByteBuffer.allocateDirect(ECHO.remaining()));
        if (!head.startsWith("HTTP/1.1 101")) {
            throw new IOException("the upgrade was answered with: " + head);
        }
    }

    private static double exchange(Selector selector, long millis) throws IOException {
        long start = System.nanoTime();
        long echoes = 0;
        int waiting = selector.keys().size();
        for (SelectionKey key : selector.keys()) {
            send(key);
        }
        while (waiting > 0) {
            if (selector.select(PATIENCE_MILLIS) == 0) {
                throw new IOException(waiting + " messages were not echoed");
            }
            boolean more = System.nanoTime() - start < millis * 1_000_000;
            for (SelectionKey key : selector.selectedKeys()) {
                if (hasEcho(key)) {
                    echoes++;
                    if (more) {
                        send(key);
                    } else {
                        waiting--;
                    }
                }
            }
            selector.selectedKeys().clear();
        }
        return (double) echoes * 1e9 / (double) (System.nanoTime() - start);
    }

    /** The socket's buffer is empty, so it takes these few bytes whole. */
    private static void send(SelectionKey key) throws IOException {
        ((SocketChannel) key.channel()).write(MESSAGE.duplicate());
    }

    private static boolean hasEcho(SelectionKey key) throws IOException {
        ByteBuffer received = (ByteBuffer) key.attachment();
        if (((SocketChannel) key.channel()).read(received) < 0) {
            throw new IOException("the server closed a WebSocket");
        }
        if (received.hasRemaining()) {
            return false;
        }
        if (!received.clear().equals(ECHO)) {
            throw new IOException("an echo differs from its message");
        }
        return true;
    }
}
