package io.threadfirst.netty;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;

@SuppressWarnings("deprecation") // Netty 4.2 deprecates the only event loop groups that 4.1 has
enum Transport {
    NIO,
    EPOLL;

    EventLoopGroup newLoop() {
        assumeTrue(this == NIO || Epoll.isAvailable(), "epoll needs Linux on x86-64");
        return this == NIO
                ? new io.netty.channel.nio.NioEventLoopGroup(1)
                : new io.netty.channel.epoll.EpollEventLoopGroup(1);
    }

    Class<? extends ServerChannel> serverChannel() {
        return this == NIO ? NioServerSocketChannel.class : EpollServerSocketChannel.class;
    }
}
