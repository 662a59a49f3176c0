package io.threadfirst.loadkit;

import io.threadfirst.PoolBuilder;
import io.threadfirst.ThreadFirstExecutor;
import java.io.IOException;
import java.util.function.IntSupplier;
import org.eclipse.jetty.server.Handler;
import org.jspecify.annotations.Nullable;

/** A server on loopback that answers every path: see {@link Bodies}. It differs from its rivals only in its pool. */
public final class TestServer implements AutoCloseable {
    /** What a server's own set-up provides. The two figures are for its stock pool. */
    record Running(int port, int http2Port, IntSupplier threads, IntSupplier backlog, AutoCloseable stop) {}

    /** Starts a server whose handlers do the given work. */
    public interface Factory {
        /** Returns the running server. */
        TestServer start(Work work) throws Exception;
    }

    /** How many handlers every pool runs at once: ThreadFirst's default, and Jetty's. */
    public static final int THREADS = 200;

    private final @Nullable ThreadFirstExecutor pool;
    private final Running running;

    private TestServer(@Nullable ThreadFirstExecutor pool, Running running) {
        this.pool = pool;
        this.running = running;
    }

    /** Starts a server on a free port. */
    public static TestServer start(Flavour flavour, Pooling pooling, Work work) throws Exception {
        return start(flavour, pooling, work, Extra.NONE);
    }

    /** Starts a server that has something more. */
    public static TestServer start(Flavour flavour, Pooling pooling, Work work, Extra extra) throws Exception {
        PoolBuilder builder = ThreadFirstExecutor.builder("api");
        extra.pool(builder);
        ThreadFirstExecutor pool = pooling == Pooling.OURS ? builder.build() : null;
        return new TestServer(
                pool,
                switch (flavour) {
                    case JETTY -> JettySetup.start(pool, pooling, work, extra);
                    case UNDERTOW -> UndertowSetup.start(pool, pooling, work, extra);
                    case NETTY -> NettySetup.start(pool, pooling, work, extra);
                });
    }

    /** Starts Jetty on its stock pool, with a handler in front of the work, and threads beyond {@link #THREADS}. */
    public static TestServer jettyBehind(Handler.Singleton front, int spareThreads, Work work) throws Exception {
        return new TestServer(null, JettySetup.behind(front, spareThreads, work));
    }

    /** Returns the port for HTTP/1.1. */
    public int port() {
        return running.port();
    }

    /** Returns the port for cleartext HTTP/2 with prior knowledge. */
    public int http2Port() {
        return running.http2Port();
    }

    /** Returns the number of threads that there are for handlers. */
    public int threads() {
        return pool == null ? running.threads().getAsInt() : pool.getPoolSize();
    }

    /** Returns the number of tasks in the pool's queue. */
    public int backlog() {
        return pool == null ? running.backlog().getAsInt() : pool.stats().backlog();
    }

    /** Stops. A stock pool may first run all that it has queued. */
    @Override
    public void close() throws IOException {
        try {
            running.stop().close();
        } catch (Exception e) {
            throw new IOException("the server did not stop", e);
        } finally {
            if (pool != null) {
                pool.shutdownNow();
            }
        }
    }
}
