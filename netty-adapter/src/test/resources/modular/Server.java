package modular;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.netty.ThreadFirstNetty;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Scanner;
import java.util.function.BiConsumer;

/** Starts a server, sends it one request, prints the answer and exits. */
final class Server {
    static ByteBuf answer() {
        return Unpooled.copiedBuffer("answered by " + Thread.currentThread().getName() + ".", ISO_8859_1);
    }

    @SuppressWarnings("deprecation") // Netty 4.2 deprecates the only event loop groups that 4.1 has
    static void ask(String request, BiConsumer<ChannelPipeline, ThreadFirstExecutor> init) throws Exception {
        ThreadFirstExecutor pool = ThreadFirstExecutor.builder("probe").build();
        InetAddress loopback = InetAddress.getLoopbackAddress();
        Channel server = new ServerBootstrap()
                .group(new NioEventLoopGroup(1))
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        init.accept(channel.pipeline(), pool);
                    }
                })
                .bind(loopback, 0)
                .sync()
                .channel();
        try (Socket client = new Socket(loopback, ((InetSocketAddress) server.localAddress()).getPort())) {
            client.setSoTimeout(20_000);
            client.getOutputStream().write(request.getBytes(ISO_8859_1));
            Scanner response = new Scanner(client.getInputStream(), ISO_8859_1);
            System.out.println(response.findWithinHorizon("answered by .*?\\.", 0));
        }
        System.exit(ThreadFirstNetty.shutdownGracefully(server, Duration.ofSeconds(20)).get() ? 0 : 1);
    }
}
