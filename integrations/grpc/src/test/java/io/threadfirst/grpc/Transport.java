package io.threadfirst.grpc;

import io.grpc.ManagedChannelBuilder;
import io.grpc.Server;
import io.grpc.ServerBuilder;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;

enum Transport {
    SHADED_NETTY,
    NETTY,
    IN_PROCESS;

    ServerBuilder<?> server() {
        InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        return switch (this) {
            case SHADED_NETTY -> io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder.forAddress(loopback);
            case NETTY -> NettyServerBuilder.forAddress(loopback);
            case IN_PROCESS -> InProcessServerBuilder.forName(InProcessServerBuilder.generateName());
        };
    }

    static ManagedChannelBuilder<?> channelTo(Server server) {
        SocketAddress address = server.getListenSockets().get(0);
        return address instanceof InetSocketAddress
                ? NettyChannelBuilder.forAddress(address).usePlaintext()
                : InProcessChannelBuilder.forAddress(address);
    }
}
