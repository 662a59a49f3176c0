package io.threadfirst.loadkit;

import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.jetty.ThreadFirstJetty;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** Jetty, for a {@link TestServer}. */
final class JettySetup {
    private static final int MIN_THREADS = 10;

    private JettySetup() {}

    static TestServer.Running start(@Nullable ThreadFirstExecutor pool, Pooling pooling, Work work, Extra extra)
            throws Exception {
        Handler handler =
                handler(work, pooling == Pooling.NONE ? InvocationType.NON_BLOCKING : InvocationType.BLOCKING);
        if (pool != null) {
            Server server = ThreadFirstJetty.server(pool, handler, extra.getGateOptions());
            extra.jetty(server, (Handler.Singleton) server.getHandler());
            return listen(server, false, extra.tls());
        }
        Server server = stock(handler, 0);
        if (pooling == Pooling.VIRTUAL) {
            ((QueuedThreadPool) server.getThreadPool()).setVirtualThreadsExecutor(VirtualThreads.behindSemaphore());
        }
        extra.jetty(server, server);
        return listen(server, true, extra.tls());
    }

    static TestServer.Running behind(Handler.Singleton front, int spareThreads, Work work) throws Exception {
        front.setHandler(handler(work, InvocationType.BLOCKING));
        return listen(stock(front, spareThreads), true, null);
    }

    private static Server stock(Handler handler, int spareThreads) {
        Server server = new Server(new QueuedThreadPool(TestServer.THREADS + spareThreads, MIN_THREADS));
        server.setHandler(handler);
        return server;
    }

    private static ServerConnector connector(Server server, @Nullable SSLContext tls) {
        if (tls == null) {
            return Loopback.jetty(server, -1);
        }
        SslContextFactory.Server factory = new SslContextFactory.Server();
        factory.setSslContext(tls);
        HttpConnectionFactory http = new HttpConnectionFactory();
        return Loopback.jetty(server, -1, new SslConnectionFactory(factory, http.getProtocol()), http);
    }

    private static TestServer.Running listen(Server server, boolean stock, @Nullable SSLContext tls) throws Exception {
        ServerConnector connector = connector(server, tls);
        QueuedThreadPool threads = (QueuedThreadPool) server.getThreadPool();
        int leased = connector.getAcceptors() + connector.getSelectorManager().getSelectorCount();
        if (stock) {
            // Acceptors and selectors hold stock threads for good, so they come on top of the handlers'.
            threads.setMaxThreads(threads.getMaxThreads() + leased);
            threads.setMinThreads(threads.getMinThreads() + leased);
        }
        server.start();
        int port = connector.getLocalPort();
        return new TestServer.Running(port, port, () -> threads.getThreads() - leased, threads::getQueueSize, () -> {
            server.setStopTimeout(0);
            server.stop();
        });
    }

    private static Handler handler(Work work, InvocationType type) {
        return new Handler.Abstract(type) {
            @Override
            public boolean handle(Request request, Response response, Callback callback) throws IOException {
                String path = request.getHttpURI().getPath();
                if (path.equals(Bodies.UPLOAD)) {
                    Bodies.consume(Request.asInputStream(request));
                }
                work.perform(path);
                response.write(true, ByteBuffer.wrap(Bodies.answerTo(path)), callback);
                return true;
            }
        };
    }
}
