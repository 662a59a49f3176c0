package io.threadfirst.operations;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Loopback ports below those that the kernel hands out, so that no connection takes one while its server restarts. */
final class Ports {
    static final String HOST = "127.0.0.1";

    private static final AtomicInteger next =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(20_000, 30_000));

    private Ports() {}

    static int free() throws IOException {
        try (ServerSocket probe = new ServerSocket(next.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (BindException taken) {
            return free();
        }
    }
}
