package io.threadfirst.loadkit;

import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.undertow.ThreadFirstUndertow;
import io.threadfirst.undertow.UndertowServer;
import io.undertow.Undertow;
import io.undertow.server.DefaultByteBufferPool;
import io.undertow.server.HttpHandler;
import io.undertow.server.handlers.BlockingHandler;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.xnio.management.XnioWorkerMXBean;

/** Undertow, for a {@link TestServer}. */
final class UndertowSetup {
    private static final int DEFAULT_BUFFER_BYTES = 16_364;

    private UndertowSetup() {}

    static TestServer.Running start(@Nullable ThreadFirstExecutor pool, Pooling pooling, Work work, Extra extra) {
        HttpHandler handler = exchange -> {
            String path = exchange.getRequestPath();
            if (path.equals(Bodies.UPLOAD)) {
                Bodies.consume(exchange.getInputStream());
            }
            work.perform(path);
            exchange.getResponseSender().send(ByteBuffer.wrap(Bodies.answerTo(path)));
        };
        Undertow.Builder builder = Loopback.undertow(extra.tls());
        if (pool != null) {
            UndertowServer server = ThreadFirstUndertow.server(
                            pool, builder, extra.undertow(handler), extra.getGateOptions())
                    .start();
            return running(server.undertow(), () -> server.stop(Duration.ZERO));
        }
        if (pooling == Pooling.VIRTUAL) {
            // The default pool caches buffers for each thread, so one-off threads drain it of direct memory.
            builder.setByteBufferPool(new DefaultByteBufferPool(true, DEFAULT_BUFFER_BYTES, -1, 0));
        }
        Undertow server = builder.setWorkerThreads(TestServer.THREADS)
                .setHandler(extra.undertow(dispatching(pooling, handler)))
                .build();
        server.start();
        return running(server, server::stop);
    }

    private static HttpHandler dispatching(Pooling pooling, HttpHandler handler) {
        if (pooling != Pooling.VIRTUAL) {
            return pooling == Pooling.NONE ? handler : new BlockingHandler(handler);
        }
        Executor threads = VirtualThreads.behindSemaphore();
        return exchange -> {
            exchange.startBlocking();
            exchange.dispatch(threads, handler);
        };
    }

    private static TestServer.Running running(Undertow server, AutoCloseable stop) {
        int port = ((InetSocketAddress) server.getListenerInfo().get(0).getAddress()).getPort();
        XnioWorkerMXBean figures = server.getWorker().getMXBean();
        return new TestServer.Running(port, port, figures::getWorkerPoolSize, figures::getWorkerQueueSize, stop);
    }
}
