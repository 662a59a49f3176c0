package io.threadfirst.servers;

import io.threadfirst.GateOptions;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.kit.Stack;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/**
 * A real server on a free loopback port, put together with its adapter's one-call install. It speaks HTTP/1.1 and HTTP/2,
 * runs an {@link Application}, echoes WebSocket messages off the I/O threads, and can keep an access log.
 */
public interface ServerUnderTest {
    String ECHO = "/echo";
    int MAX_UPLOAD_BYTES = 16 << 20;

    /** The blocking code that a server runs. */
    interface Application {
        /** Returns the body of a 200 response. */
        byte[] handle(String target, InputStream body) throws Exception;
    }

    /**
     * How a server is put together.
     *
     * @param logFolder where an access log may be kept, or null for no log
     * @param countBuffers whether Netty's buffers are unpooled, so that its stop can check that all were released
     */
    record Setup(
            ThreadFirstExecutor pool,
            Application application,
            GateOptions options,
            boolean secure,
            int ioThreads,
            Path logFolder,
            boolean countBuffers) {
        public Setup(ThreadFirstExecutor pool, Application application) {
            this(pool, application, GateOptions.defaults(), false, 1, null, false);
        }
    }

    /** Returns a server that has not been started. */
    static ServerUnderTest create(Stack stack, Setup setup) {
        return switch (stack) {
            case JETTY -> new JettyUnderTest(setup);
            case UNDERTOW -> new UndertowUnderTest(setup);
            case NETTY, NETTY_STREAMING -> new NettyUnderTest(setup, stack == Stack.NETTY_STREAMING);
        };
    }

    /** Starts the server, for the first time or again. */
    void start() throws Exception;

    /** Stops the server as its adapter's documentation says to. Stopping it again does nothing. */
    void stop() throws Exception;

    int port();

    /** Returns the server's own count of opens, less its count of closes. */
    long connectionsOpen();

    /** Returns the paths of the requests that have ended. Shed ones may be missing. */
    List<String> accessLog() throws IOException;
}
