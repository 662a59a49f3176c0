package io.threadfirst.kit;

import static io.threadfirst.waiting.Eventually.resultOf;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.DefaultHttp2PingFrame;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2Frame;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2GoAwayFrame;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2PingFrame;
import io.netty.handler.codec.http2.Http2SettingsFrame;
import io.netty.handler.codec.http2.Http2StreamChannelBootstrap;
import io.netty.handler.codec.http2.Http2StreamFrame;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;

/** A cleartext HTTP/2 connection on which a test opens, feeds, resets and abandons streams at chosen moments. */
public final class RawHttp2 implements AutoCloseable {
    @SuppressWarnings("deprecation") // 4.2 deprecates NioEventLoopGroup, and 4.1 lacks its replacement
    private static final EventLoopGroup LOOP =
            new io.netty.channel.nio.NioEventLoopGroup(1, new DefaultThreadFactory("client", true));

    private final Http2FrameCodec codec = Http2FrameCodecBuilder.forClient().build();
    private final CompletableFuture<Void> settled = new CompletableFuture<>();
    private final CompletableFuture<Long> goAway = new CompletableFuture<>();
    private final Channel socket;
    private volatile CompletableFuture<Void> pong;

    public RawHttp2(int port) {
        socket = new Bootstrap()
                .group(LOOP)
                .channel(NioSocketChannel.class)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        Http2MultiplexHandler streams = new Http2MultiplexHandler(new ChannelInboundHandlerAdapter());
                        channel.pipeline().addLast(codec, streams, new ConnectionFrames());
                    }
                })
                .connect(InetAddress.getLoopbackAddress(), port)
                .syncUninterruptibly()
                .channel();
        socket.flush();
        resultOf(settled);
    }

    public Stream get(String target) {
        return open("GET", target, true);
    }

    /** Opens a stream whose body is still to come. */
    public Stream beginPost(String target) {
        return open("POST", target, false);
    }

    /** Returns once the request's headers are in the socket. */
    public Stream open(String method, String target, boolean end) {
        Stream stream = new Stream();
        stream.channel =
                resultOf(new Http2StreamChannelBootstrap(socket).handler(stream).open());
        Http2Headers headers = new DefaultHttp2Headers()
                .method(method)
                .path(target)
                .scheme("http")
                .authority("localhost");
        resultOf(stream.channel.writeAndFlush(new DefaultHttp2HeadersFrame(headers, end)));
        return stream;
    }

    /** Returns once the server has read everything sent so far. */
    public void ping() {
        pong = new CompletableFuture<>();
        resultOf(socket.writeAndFlush(new DefaultHttp2PingFrame(1)));
        resultOf(pong);
    }

    /** Waits for the server's GOAWAY, and returns its error code. */
    public long goAway() {
        return resultOf(goAway);
    }

    /** Returns how many more bytes the server lets the connection's uploads send. */
    public int window() {
        Http2Connection connection = codec.connection();
        return resultOf(
                LOOP.submit(() -> connection.remote().flowController().windowSize(connection.connectionStream())));
    }

    /** Drops the connection, with no GOAWAY and no reset of its streams. */
    @Override
    public void close() {
        resultOf(LOOP.submit(() -> socket.unsafe().close(socket.newPromise())));
    }

    private final class ConnectionFrames extends SimpleChannelInboundHandler<Http2Frame> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, Http2Frame frame) {
            if (frame instanceof Http2SettingsFrame) {
                settled.complete(null);
            } else if (frame instanceof Http2GoAwayFrame farewell) {
                goAway.complete(farewell.errorCode());
            } else if (frame instanceof Http2PingFrame ping && ping.ack()) {
                pong.complete(null);
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            goAway.completeExceptionally(failure);
        }
    }

    /** One request. */
    public static final class Stream extends SimpleChannelInboundHandler<Http2StreamFrame> {
        private final CompletableFuture<String> outcome = new CompletableFuture<>();
        private final StringBuilder text = new StringBuilder();
        private Channel channel;

        /** Returns at once. The text goes out as the flow-control windows allow. */
        public Stream send(String body, boolean end) {
            channel.writeAndFlush(new DefaultHttp2DataFrame(Unpooled.copiedBuffer(body, UTF_8), end))
                    .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
            return this;
        }

        public void reset() {
            resultOf(channel.close());
        }

        /** Waits for the stream's end, and returns the status and the body, as in "200 hello", or else "reset". */
        public String outcome() {
            return resultOf(outcome);
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, Http2StreamFrame frame) {
            boolean end = false;
            if (frame instanceof Http2HeadersFrame headers) {
                text.append(headers.headers().status()).append(' ');
                end = headers.isEndStream();
            } else if (frame instanceof Http2DataFrame data) {
                text.append(data.content().toString(UTF_8));
                end = data.isEndStream();
            }
            if (end) {
                outcome.complete(text.toString().strip());
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            outcome.complete("reset");
        }
    }
}
