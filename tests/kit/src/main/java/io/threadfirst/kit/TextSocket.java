package io.threadfirst.kit;

import static io.threadfirst.waiting.Eventually.nextOf;
import static io.threadfirst.waiting.Eventually.resultOf;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;

/** A WebSocket that sends and collects text messages. */
public final class TextSocket implements AutoCloseable {
    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    private final BlockingQueue<String> received = new LinkedBlockingQueue<>();
    private final WebSocket socket;

    public TextSocket(int port, String path) {
        WebSocket.Listener listener = new WebSocket.Listener() {
            private final StringBuilder message = new StringBuilder();

            @Override
            public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
                message.append(part);
                if (last) {
                    received.add(message.toString());
                    message.setLength(0);
                }
                from.request(1);
                return null;
            }
        };
        URI uri = URI.create("ws://127.0.0.1:" + port + path);
        socket = resultOf(CLIENT.newWebSocketBuilder().buildAsync(uri, listener));
    }

    public void send(String message) {
        resultOf(socket.sendText(message, true));
    }

    /** Waits for a message, and takes it. */
    public String next() {
        return nextOf(received);
    }

    /** Returns the messages that have arrived and have not been taken. */
    public List<String> received() {
        return List.copyOf(received);
    }

    @Override
    public void close() {
        resultOf(socket.sendClose(WebSocket.NORMAL_CLOSURE, ""));
    }
}
