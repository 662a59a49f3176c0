package io.threadfirst.loadkit;

import io.netty.channel.ChannelPipeline;
import io.netty.util.concurrent.EventExecutorGroup;
import io.threadfirst.GateOptions;
import io.threadfirst.PoolBuilder;
import io.threadfirst.ThreadFirstExecutor;
import io.undertow.server.HttpHandler;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.jspecify.annotations.Nullable;

/** What a {@link TestServer} has beyond plain HTTP. */
public interface Extra {
    /** Adds nothing. */
    Extra NONE = new Extra() {};

    /** Returns an extra that puts TLS on the HTTP/1.1 port. */
    static Extra tls(SSLContext context) {
        return new Extra() {
            @Override
            public SSLContext tls() {
                return context;
            }
        };
    }

    /** Returns the context for TLS, or null for cleartext. */
    default @Nullable SSLContext tls() {
        return null;
    }

    /** Changes ThreadFirst's settings. */
    default void pool(PoolBuilder builder) {}

    /** Returns the options of ThreadFirst's gate. */
    default GateOptions getGateOptions() {
        return GateOptions.defaults();
    }

    /** Changes a Jetty that has not started. {@code parent} holds the handler: it is the gate, or else the server. */
    default void jetty(Server server, Handler.Singleton parent) {}

    /** Wraps Undertow's handler: inside the gate, or outside the {@code BlockingHandler}. */
    default HttpHandler undertow(HttpHandler handler) {
        return handler;
    }

    /** Completes an HTTP/1.1 pipeline that ends in its codec. It must run {@code addHttpHandler}. */
    default void netty(
            ChannelPipeline pipeline,
            Runnable addHttpHandler,
            @Nullable ThreadFirstExecutor pool,
            @Nullable EventExecutorGroup stock) {
        addHttpHandler.run();
    }
}
