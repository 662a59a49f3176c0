package io.threadfirst.loadkit;

import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2StreamFrameToHttpObjectCodec;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultEventExecutorGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.EventExecutorGroup;
import io.netty.util.concurrent.SingleThreadEventExecutor;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.netty.ThreadFirstNetty;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Netty, for a {@link TestServer}. */
@SuppressWarnings("deprecation") // Netty 4.2 deprecates the only forms that 4.1 has.
final class NettySetup {
    private static final int MAX_BODY = 1 << 20;

    private final @Nullable ThreadFirstExecutor pool;
    private final @Nullable EventExecutorGroup stock;
    private final AtomicInteger stockThreads = new AtomicInteger();
    private final EventLoopGroup acceptor = new NioEventLoopGroup(1);
    private final EventLoopGroup loops = new NioEventLoopGroup();
    private final Responder handler;
    private final Extra extra;

    private NettySetup(@Nullable ThreadFirstExecutor pool, Pooling pooling, Work work, Extra extra) {
        ThreadFactory threads = new DefaultThreadFactory("stock");
        this.pool = pool;
        this.handler = new Responder(work, pooling == Pooling.VIRTUAL ? VirtualThreads.behindSemaphore() : null);
        this.extra = extra;
        this.stock = pooling != Pooling.STOCK
                ? null
                : new DefaultEventExecutorGroup(TestServer.THREADS, task -> {
                    stockThreads.incrementAndGet();
                    return threads.newThread(task);
                });
    }

    static TestServer.Running start(@Nullable ThreadFirstExecutor pool, Pooling pooling, Work work, Extra extra) {
        NettySetup setup = new NettySetup(pool, pooling, work, extra);
        return new TestServer.Running(
                setup.listen(setup::http1),
                setup.listen(setup::http2),
                setup.stockThreads::get,
                setup::backlog,
                setup::stop);
    }

    private int listen(Consumer<ChannelPipeline> protocol) {
        Channel listener = Loopback.netty(acceptor, loops, protocol);
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    private void http1(ChannelPipeline pipeline) {
        SSLContext tls = extra.tls();
        if (tls != null) {
            SSLEngine engine = tls.createSSLEngine();
            engine.setUseClientMode(false);
            pipeline.addLast(new SslHandler(engine));
        }
        extra.netty(pipeline.addLast(new HttpServerCodec()), () -> addHandler(pipeline), pool, stock);
    }

    private void http2(ChannelPipeline pipeline) {
        pipeline.addLast(
                Http2FrameCodecBuilder.forServer().build(),
                new Http2MultiplexHandler(Loopback.initializer(
                        stream -> addHandler(stream.addLast(new Http2StreamFrameToHttpObjectCodec(true))))),
                new HangUp());
    }

    private void addHandler(ChannelPipeline pipeline) {
        if (pool == null) {
            pipeline.addLast(new HttpObjectAggregator(MAX_BODY)).addLast(stock, handler);
        } else {
            ThreadFirstNetty.addHttp(
                    pipeline, pool, (connection, request) -> handler.answer(request), extra.getGateOptions());
        }
    }

    private int backlog() {
        int tasks = 0;
        if (stock != null) {
            for (EventExecutor executor : stock) {
                tasks += ((SingleThreadEventExecutor) executor).pendingTasks();
            }
        }
        return tasks;
    }

    private void stop() {
        stop(acceptor, 0);
        // A closing channel passes between its loop and the stock group, so both must outlast it.
        stop(loops, stock == null ? 0 : 200);
        if (stock != null) {
            stop(stock, 0);
        }
    }

    private static void stop(EventExecutorGroup group, long quietMillis) {
        group.shutdownGracefully(quietMillis, 5000, TimeUnit.MILLISECONDS).syncUninterruptibly();
    }

    /** Load generators reset their connections when they finish. */
    private static void hangUpOnReset(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof IOException) {
            var unused = context.close();
        } else {
            context.fireExceptionCaught(cause);
        }
    }

    private static final class HangUp extends ChannelInboundHandlerAdapter {
        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            hangUpOnReset(context, cause);
        }
    }

    @ChannelHandler.Sharable
    private static final class Responder extends SimpleChannelInboundHandler<FullHttpRequest> {
        private final Work work;
        private final @Nullable Executor virtualThreads;

        Responder(Work work, @Nullable Executor virtualThreads) {
            this.work = work;
            this.virtualThreads = virtualThreads;
        }

        FullHttpResponse answer(FullHttpRequest request) throws IOException {
            String path = request.uri();
            if (path.equals(Bodies.UPLOAD)) {
                Bodies.consume(new ByteBufInputStream(request.content()));
            }
            work.perform(path);
            byte[] body = Bodies.answerTo(path);
            FullHttpResponse response = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.wrappedBuffer(body));
            HttpUtil.setContentLength(response, body.length);
            return response;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
            if (virtualThreads == null) {
                respond(context, request);
                return;
            }
            request.retain();
            virtualThreads.execute(() -> {
                try {
                    respond(context, request);
                } finally {
                    request.release();
                }
            });
        }

        private void respond(ChannelHandlerContext context, FullHttpRequest request) {
            try {
                FullHttpResponse response = answer(request);
                if (HttpUtil.isKeepAlive(request)) {
                    var unused = context.writeAndFlush(response);
                } else {
                    HttpUtil.setKeepAlive(response, false);
                    var unused = context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
                }
            } catch (IOException failure) {
                hangUpOnReset(context, failure);
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            hangUpOnReset(context, cause);
        }
    }
}
