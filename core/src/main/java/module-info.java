/** A thread pool that grows before it queues. */
// The targets of the qualified export are compiled after this module.
@SuppressWarnings("module")
module io.threadfirst {
    requires java.management;
    requires jdk.jfr;
    requires static org.jspecify;

    exports io.threadfirst;
    exports io.threadfirst.internal.time to
            io.threadfirst.grpc,
            io.threadfirst.jetty,
            io.threadfirst.netty,
            io.threadfirst.spring,
            io.threadfirst.undertow;
}
