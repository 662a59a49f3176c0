package io.threadfirst.undertow;

import io.threadfirst.ClientWatch;
import io.threadfirst.GateOptions;
import io.threadfirst.RequestGate;
import io.undertow.UndertowOptions;
import io.undertow.server.ServerConnection;
import io.undertow.server.protocol.http2.Http2ServerConnection;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.function.Consumer;
import org.xnio.Option;
import org.xnio.channels.Configurable;

/** Makes watches on clients. Unless the gate was given a timeout, one that the user gave Undertow applies. */
final class ClientTimeouts {
    private final RequestGate gate;
    private final boolean setOnGate;

    ClientTimeouts(RequestGate gate, GateOptions options) {
        this.gate = gate;
        this.setOnGate = options.clientTimeout().isPresent();
    }

    /** {@code direction} is XNIO's {@code READ_TIMEOUT} or {@code WRITE_TIMEOUT}. */
    ClientWatch watch(
            ServerConnection connection,
            Option<Integer> direction,
            boolean holdsThread,
            Consumer<SocketTimeoutException> cut) {
        ClientWatch watch = gate.watchClient(holdsThread, null, cut);
        int millis = setOnGate ? 0 : undertowsMillis(connection, direction);
        if (millis > 0) {
            watch.setTimeout(Duration.ofMillis(millis));
        }
        return watch;
    }

    private static int undertowsMillis(ServerConnection connection, Option<Integer> direction) {
        Configurable socket =
                connection instanceof Http2ServerConnection stream ? Http2Streams.connectionOf(stream) : connection;
        try {
            Integer millis = socket.getOption(direction);
            return millis != null && millis > 0
                    ? millis
                    : connection.getUndertowOptions().get(UndertowOptions.IDLE_TIMEOUT, 0);
        } catch (IOException closed) {
            return 0;
        }
    }
}
