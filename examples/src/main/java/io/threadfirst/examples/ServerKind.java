package io.threadfirst.examples;

import io.threadfirst.ThreadFirstExecutor;
import java.net.InetSocketAddress;
import java.util.Locale;

/** The three servers, as the command line names them. */
enum ServerKind {
    JETTY,
    UNDERTOW,
    NETTY;

    RunningServer start(ThreadFirstExecutor pool, InetSocketAddress address, Application application) throws Exception {
        return switch (this) {
            case JETTY -> JettyExample.start(pool, address, application);
            case UNDERTOW -> UndertowExample.start(pool, address, application);
            case NETTY -> NettyExample.start(pool, address, application);
        };
    }

    String title() {
        return name().charAt(0) + toString().substring(1);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
