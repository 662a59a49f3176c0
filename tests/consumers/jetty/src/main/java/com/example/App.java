package com.example;

import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.jetty.ThreadFirstJetty;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;

/** Prints its address, and answers with the name of the handler's thread. */
public final class App {
    private App() {}

    public static void main(String[] args) throws Exception {
        ThreadFirstExecutor pool = ThreadFirstExecutor.builder("consumer").build();
        Server server = ThreadFirstJetty.server(pool, new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) {
                Content.Sink.write(response, true, Thread.currentThread().getName(), callback);
                return true;
            }
        });
        ServerConnector connector = new ServerConnector(server);
        connector.setHost("127.0.0.1");
        server.addConnector(connector);
        server.start();
        System.out.println("http://127.0.0.1:" + connector.getLocalPort());
    }
}
