package io.threadfirst.loadkit;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import java.net.InetAddress;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http2.server.HTTP2CServerConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.jspecify.annotations.Nullable;
import org.xnio.Options;

/** Puts each server on a free loopback port, for benchmarks and tests alike. The pool and handlers are the caller's. */
public final class Loopback {
    /** The same for all: with Jetty's default, the kernel drops part of a burst of new connections. */
    private static final int ACCEPT_BACKLOG = 4096;

    private static final InetAddress ADDRESS = InetAddress.getLoopbackAddress();

    private Loopback() {}

    /** Adds a connector for cleartext HTTP/1.1 and HTTP/2. With -1 selectors, Jetty chooses how many. */
    public static ServerConnector jetty(Server server, int selectors) {
        HttpConfiguration http = new HttpConfiguration();
        return jetty(server, selectors, new HttpConnectionFactory(http), new HTTP2CServerConnectionFactory(http));
    }

    /** Adds a connector for these protocols. */
    public static ServerConnector jetty(Server server, int selectors, ConnectionFactory... protocols) {
        ServerConnector connector = new ServerConnector(server, -1, selectors, protocols);
        connector.setHost(ADDRESS.getHostAddress());
        connector.setAcceptQueueSize(ACCEPT_BACKLOG);
        server.addConnector(connector);
        return connector;
    }

    /** Returns a builder with one listener for HTTP/1.1 and HTTP/2, which is cleartext without a context. */
    public static Undertow.Builder undertow(@Nullable SSLContext tls) {
        Undertow.Builder builder = Undertow.builder()
                .setServerOption(UndertowOptions.ENABLE_HTTP2, true)
                .setSocketOption(Options.BACKLOG, ACCEPT_BACKLOG);
        String host = ADDRESS.getHostAddress();
        return tls == null ? builder.addHttpListener(0, host) : builder.addHttpsListener(0, host, tls);
    }

    /** Starts listening, and returns the listening channel. */
    public static Channel netty(EventLoopGroup acceptor, EventLoopGroup loops, Consumer<ChannelPipeline> build) {
        return new ServerBootstrap()
                .group(acceptor, loops)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_BACKLOG, ACCEPT_BACKLOG)
                .childHandler(initializer(build))
                .bind(ADDRESS, 0)
                .syncUninterruptibly()
                .channel();
    }

    static ChannelHandler initializer(Consumer<ChannelPipeline> build) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                build.accept(channel.pipeline());
            }
        };
    }
}
