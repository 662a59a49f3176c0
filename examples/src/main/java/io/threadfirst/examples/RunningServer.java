package io.threadfirst.examples;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;

/** A started server. Closing it lets running requests finish, and leaves its pool alone. */
record RunningServer(InetSocketAddress address, Stop stop) implements AutoCloseable {
    @FunctionalInterface
    interface Stop {
        void run() throws Exception;
    }

    static InetSocketAddress loopback(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    URI uri(String target) {
        return URI.create("http://" + address.getAddress().getHostAddress() + ":" + address.getPort() + target);
    }

    @Override
    public void close() {
        try {
            stop.run();
        } catch (Exception e) {
            throw new IllegalStateException("the server did not stop cleanly: " + e, e);
        }
    }
}
