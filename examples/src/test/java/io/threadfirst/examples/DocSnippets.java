package io.threadfirst.examples;

import io.netty.channel.Channel;
import io.threadfirst.ShedReason;
import io.threadfirst.Sheddable;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.jetty.ThreadFirstJetty;
import io.threadfirst.netty.BlockingHttpHandler;
import io.threadfirst.netty.ThreadFirstNetty;
import io.threadfirst.undertow.ThreadFirstUndertow;
import io.threadfirst.undertow.UndertowServer;
import io.undertow.Undertow;
import io.undertow.server.HttpHandler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;

/** The code of the README and the request in docs/configuration.md, here so that it is compiled. */
final class DocSnippets {
    private DocSnippets() {}

    static List<Object> readme(
            Handler jettyHandler,
            Undertow.Builder undertowBuilder,
            HttpHandler undertowHandler,
            Channel channel,
            BlockingHttpHandler nettyHandler) {
        ThreadFirstExecutor pool = ThreadFirstExecutor.builder("api").build();

        Server jetty = ThreadFirstJetty.server(pool, jettyHandler);
        UndertowServer undertow = ThreadFirstUndertow.server(pool, undertowBuilder, undertowHandler);
        ThreadFirstNetty.addHttp(channel.pipeline(), pool, nettyHandler);
        return List.of(jetty, undertow);
    }

    static void withoutAServer(ThreadFirstExecutor pool, CompletableFuture<String> reply) {
        pool.admit(new Sheddable() {
            @Override
            public void run() {
                reply.complete(lookUp());
            }

            @Override
            public void shed(ShedReason reason) {
                reply.completeExceptionally(new RejectedExecutionException("shed: " + reason));
            }
        });
    }

    private static String lookUp() {
        return "answer";
    }
}
