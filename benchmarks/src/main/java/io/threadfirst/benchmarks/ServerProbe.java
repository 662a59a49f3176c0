package io.threadfirst.benchmarks;

import io.threadfirst.loadkit.TestServer;
import java.io.IOException;
import java.util.Map;

/** Keeps a server in a contender's JVM, and tells its ports. The load comes from outside. */
record ServerProbe(int port, int http2Port, AutoCloseable stop) implements Probe {
    private static final String HTTP1 = "port";
    private static final String HTTP2 = "http2Port";

    static ServerProbe of(TestServer server) {
        return new ServerProbe(server.port(), server.http2Port(), server);
    }

    @Override
    public Map<String, Double> run(long millis) {
        return Map.of(HTTP1, (double) port, HTTP2, (double) http2Port);
    }

    @Override
    public void close() throws Exception {
        stop.close();
    }

    static int port(ContenderJvm jvm) throws IOException {
        return jvm.run(0).getOrDefault(HTTP1, 0.0).intValue();
    }

    static int http2Port(ContenderJvm jvm) throws IOException {
        return jvm.run(0).getOrDefault(HTTP2, 0.0).intValue();
    }
}
