package io.threadfirst.jetty;

import io.threadfirst.ThreadFirstExecutor;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** The code in docs/jetty.md, kept here so that it compiles. */
final class DocSnippets {
    private DocSnippets() {}

    static void install(Handler handler) throws Exception {
        try (ThreadFirstExecutor pool = ThreadFirstExecutor.builder("api").build()) {
            Server server = ThreadFirstJetty.server(pool, handler);
            ServerConnector connector = new ServerConnector(server);
            connector.setPort(8080);
            server.addConnector(connector);
            server.setStopAtShutdown(true);
            server.start();
            server.join();
        }
    }

    static void parts(ThreadFirstExecutor pool, Handler handler) {
        Server server = new Server(ThreadFirstJetty.threadPool(pool));
        server.setHandler(ThreadFirstJetty.gate(pool, handler));
        server.setStopTimeout(30_000);
    }
}
