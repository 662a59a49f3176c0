package io.threadfirst.undertow;

import io.threadfirst.ThreadFirstExecutor;
import io.undertow.Undertow;
import io.undertow.server.HttpHandler;
import java.time.Duration;
import org.xnio.XnioWorker;

/** The code in docs/undertow.md, compiled. The servlet line is in {@code ServletTest}. */
final class DocSnippets {
    private DocSnippets() {}

    static UndertowServer install(ThreadFirstExecutor pool) {
        Undertow.Builder builder = Undertow.builder().addHttpListener(8080, "localhost");
        HttpHandler handler = exchange -> exchange.getResponseSender().send("Hello");

        UndertowServer server =
                ThreadFirstUndertow.server(pool, builder, handler).start();
        return server;
    }

    static void parts(ThreadFirstExecutor pool, Undertow.Builder builder, HttpHandler handler)
            throws InterruptedException {
        XnioWorker worker = ThreadFirstUndertow.installWorker(pool, builder);
        HttpHandler gate = ThreadFirstUndertow.gate(pool, handler);
        Undertow undertow = builder.setHandler(gate).build();
        undertow.start();

        undertow.stop();
        ThreadFirstUndertow.drain(gate, Duration.ofSeconds(30));
        worker.shutdown();
        pool.close();
    }
}
