package com.example;

import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.undertow.ThreadFirstUndertow;
import io.threadfirst.undertow.UndertowServer;
import io.undertow.Undertow;
import io.undertow.server.HttpHandler;

/** Prints its address, and answers with the name of the handler's thread. */
public final class App {
    private App() {}

    public static void main(String[] args) throws Exception {
        ThreadFirstExecutor pool = ThreadFirstExecutor.builder("consumer").build();
        HttpHandler handler = exchange ->
                exchange.getResponseSender().send(Thread.currentThread().getName());
        Undertow.Builder builder = Undertow.builder().addHttpListener(0, "127.0.0.1");
        UndertowServer server = ThreadFirstUndertow.server(pool, builder, handler);
        server.start();
        System.out.println("http://127.0.0.1:" + server.address().getPort());
    }
}
