package io.threadfirst.benchmarks;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.EventExecutorGroup;
import io.threadfirst.PoolBuilder;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.loadkit.Calls;
import io.threadfirst.loadkit.Extra;
import io.threadfirst.loadkit.Flavour;
import io.threadfirst.loadkit.Load;
import io.threadfirst.loadkit.Pooling;
import io.threadfirst.loadkit.TestServer;
import io.undertow.server.HttpHandler;
import io.undertow.server.handlers.RequestLimitingHandler;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.QoSHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** A server whose handlers are all stuck and that has no room to wait in, so that every request gets 503. */
final class Saturation {
    /** Undertow takes a queue of 0 for one without a bound. */
    private static final int UNDERTOW_QUEUE = 1;

    private static final int SAMPLE = 20;

    private static final Extra NO_QUEUE = new Extra() {
        @Override
        public void pool(PoolBuilder builder) {
            builder.queueCapacity(0);
        }
    };

    private Saturation() {}

    static ServerProbe start(Flavour flavour, Pooling pooling) throws Exception {
        Semaphore stuck = new Semaphore(0);
        CompletableFuture<Boolean> release = new CompletableFuture<>();
        TestServer server = TestServer.start(
                flavour,
                pooling,
                path -> {
                    stuck.release();
                    release.join();
                },
                pooling == Pooling.OURS ? NO_QUEUE : new StockLimit());
        List<Socket> clients = new ArrayList<>();
        for (int i = 1; i <= TestServer.THREADS; i++) {
            clients.add(request(server.port()));
            if (!stuck.tryAcquire(1, TimeUnit.MINUTES)) {
                throw new IOException("handler " + i + " did not start");
            }
        }
        for (int i = 0; i < UNDERTOW_QUEUE; i++) {
            clients.add(request(server.port()));
        }
        return new ServerProbe(server.port(), server.http2Port(), () -> {
            release.complete(true);
            server.close();
            for (Socket client : clients) {
                client.close();
            }
        });
    }

    private static Socket request(int port) throws IOException {
        Socket client = new Socket(InetAddress.getLoopbackAddress(), port);
        client.getOutputStream().write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
        return client;
    }

    /** Returns refusals a second. {@code wrk} tells only that each status was an error, so a sample shows which. */
    static double refusals(int port, int connections, long millis) throws Exception {
        double rate = LoadTools.wrkRefusals(port, connections, millis);
        Calls sample = Load.withPatience(Duration.ofSeconds(10))
                .phase(Duration.ofMillis(SAMPLE), 1000, "/")
                .run(port);
        if (sample.withStatus(503).count() < SAMPLE) {
            throw new IOException("not every answer was 503: " + sample.list());
        }
        return rate;
    }

    /** The cheapest refusal that each server's users have without ThreadFirst. */
    private static final class StockLimit implements Extra {
        private final Semaphore permits = new Semaphore(TestServer.THREADS);

        @Override
        public void jetty(Server server, Handler.Singleton parent) {
            QoSHandler qos = new QoSHandler();
            qos.setMaxRequestCount(TestServer.THREADS);
            qos.setMaxSuspendedRequestCount(0);
            parent.insertHandler(qos);
            ((QueuedThreadPool) server.getThreadPool())
                    .setMaxThreads(TestServer.THREADS + IncidentServers.SPARE_THREADS);
        }

        @Override
        public HttpHandler undertow(HttpHandler handler) {
            return new RequestLimitingHandler(TestServer.THREADS, UNDERTOW_QUEUE, handler);
        }

        @Override
        public void netty(
                ChannelPipeline pipeline,
                Runnable addHttpHandler,
                @Nullable ThreadFirstExecutor pool,
                @Nullable EventExecutorGroup stock) {
            addHttpHandler.run();
            pipeline.addAfter(pipeline.context(HttpObjectAggregator.class).name(), null, new LoopLimit(permits));
        }
    }

    private static final class LoopLimit extends ChannelDuplexHandler {
        private final Semaphore permits;

        LoopLimit(Semaphore permits) {
            this.permits = permits;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object request) {
            if (permits.tryAcquire()) {
                context.fireChannelRead(request);
                return;
            }
            ReferenceCountUtil.release(request);
            FullHttpResponse refusal = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1, HttpResponseStatus.SERVICE_UNAVAILABLE, Unpooled.EMPTY_BUFFER);
            HttpUtil.setContentLength(refusal, 0);
            var unused = context.writeAndFlush(refusal);
        }

        @Override
        public void write(ChannelHandlerContext context, Object response, ChannelPromise promise) {
            permits.release();
            var unused = context.write(response, promise);
        }
    }
}
