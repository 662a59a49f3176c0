/**
 * Runs blocking Netty handlers on a thread-first pool. A program that serves HTTP also requires {@code io.netty.codec.http},
 * and for HTTP/2 {@code io.netty.codec.http2}.
 */
// Netty 4.1's jars are automatic modules, under the names that 4.2 declares.
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module io.threadfirst.netty {
    requires transitive io.threadfirst;
    requires transitive io.netty.buffer;
    requires transitive io.netty.common;
    requires transitive io.netty.transport;
    // Not transitive, or a program without HTTP would need these to compile.
    requires static io.netty.codec;
    requires static io.netty.codec.http;
    requires static io.netty.codec.http2;
    requires static io.netty.handler;
    requires static org.jspecify;

    exports io.threadfirst.netty;
}
