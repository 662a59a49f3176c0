/** Runs Jetty's handlers on a thread-first pool. */
module io.threadfirst.jetty {
    requires transitive io.threadfirst;
    requires transitive org.eclipse.jetty.server;
    requires static org.eclipse.jetty.http2.server;
    requires static org.jspecify;

    exports io.threadfirst.jetty;
}
