package io.threadfirst.netty;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.util.concurrent.DefaultEventExecutorGroup;
import io.netty.util.concurrent.EventExecutorGroup;
import io.netty.util.concurrent.FastThreadLocal;
import io.netty.util.concurrent.Future;
import io.threadfirst.GateOptions;
import io.threadfirst.RequestGate;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.internal.time.PoolClocks;
import io.threadfirst.netty.internal.channel.ChannelGauges;
import io.threadfirst.netty.internal.connection.ServerConnections;
import io.threadfirst.netty.internal.group.PoolGroup;
import io.threadfirst.netty.internal.offload.Offloader;
import io.threadfirst.netty.internal.pipeline.Connections;
import io.threadfirst.netty.internal.pipeline.HttpPipeline;
import io.threadfirst.netty.internal.pipeline.NettyVersion;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs blocking code for Netty channels on a {@link ThreadFirstExecutor}. The pool is borrowed and never shut down.
 * Each method that takes one throws {@link IllegalStateException} on a Netty older than 4.1.110.
 *
 * <pre>{@code
 * ThreadFirstNetty.addHttp(channel.pipeline(), pool, (connection, request) -> answer(request));
 * }</pre>
 *
 * <p>The pool's threads have none of Netty's per-thread buffer caches, and each clears its {@link FastThreadLocal}s
 * when it exits. A modular program also requires {@code io.netty.codec.http} for HTTP, and {@code io.netty.codec.http2}
 * for HTTP/2.
 */
public final class ThreadFirstNetty {
    /**
     * The pipeline name of the handler that {@code addHttp} and {@code addStreamingHttp} add last. Replace that handler
     * to serve a connection's later requests differently; a request that it has taken still gets its answer first.
     */
    public static final String HTTP_HANDLER = HttpPipeline.LAST_HANDLER;

    private static final int DEFAULT_MAX_BODY_BYTES = 1024 * 1024;
    private static final Duration DEFAULT_STOP_TIMEOUT = Duration.ofSeconds(30);
    /** One instance, so that a pool registers it once. */
    private static final Runnable CLEAR_THREAD_LOCALS = FastThreadLocal::removeAll;

    static {
        // A build tool may leave Netty's optional jars on a modular program's class path, which a module does not read.
        ThreadFirstNetty.class
                .getModule()
                .addReads(ClassLoader.getSystemClassLoader().getUnnamedModule());
    }

    private ThreadFirstNetty() {}

    /**
     * Serves HTTP requests, with bodies of up to 1 MiB, on the pool. A request that the pool sheds gets 503.
     *
     * <p>Call it from a {@link ChannelInitializer}, after adding any handlers that should see requests first. It adds
     * what the pipeline lacks: an HTTP/1.1 codec to a connection that has no codec, a multiplexer to one that has an
     * {@code Http2FrameCodec}, a frame converter to an HTTP/2 stream, and an {@link HttpObjectAggregator}.
     *
     * <p>Pipelined HTTP/1.1 requests pass every handler behind the codec one at a time, and each one's {@code
     * maxQueueWait} starts at its turn. Their number has no limit, unless the pipeline's own {@code HttpServerCodec}
     * sets one. To tell a client that has left from one that has only shut its output, the first bytes of the status
     * line are sent ahead once the answer is 100 ms late.
     *
     * <p>An HTTP/2 connection may have as many streams as its codec allows, or 1,000 if that sets no limit. Its window
     * is raised to 1 GiB, so that a paused upload cannot starve the others, and it gets a {@code
     * FlushConsolidationHandler} if it has none. The rest of a shed upload is read and dropped. Past 100 such streams
     * in 30 seconds that the client resets or leaves open, the answer waits for the body's end, or at most 10 seconds,
     * so that the codec's guard against resets leaves the connection alone.
     *
     * <p>A body counts in the pool's byte budget as its length and a quarter, also behind an aggregator of your own.
     * Without room, reading pauses and then the request is shed. An unsent response of 4 KiB or more counts too.
     *
     * @throws IllegalStateException if called off the channel's event loop
     */
    public static void addHttp(ChannelPipeline pipeline, ThreadFirstExecutor pool, BlockingHttpHandler handler) {
        addHttp(pipeline, pool, handler, GateOptions.defaults());
    }

    /** As the three-argument form, with options such as exempt paths and rules for routes. */
    public static void addHttp(
            ChannelPipeline pipeline, ThreadFirstExecutor pool, BlockingHttpHandler handler, GateOptions options) {
        addHttp(pipeline, pool, handler, options, DEFAULT_MAX_BODY_BYTES);
    }

    /**
     * As the four-argument form, with another limit on request bodies.
     *
     * @param maxBodyBytes a longer body gets 413; an aggregator that is already in the pipeline keeps its own limit
     */
    public static void addHttp(
            ChannelPipeline pipeline,
            ThreadFirstExecutor pool,
            BlockingHttpHandler handler,
            GateOptions options,
            int maxBodyBytes) {
        Objects.requireNonNull(handler, "handler");
        if (maxBodyBytes < 0) {
            throw new IllegalArgumentException("maxBodyBytes (" + maxBodyBytes + ") must not be negative");
        }
        http(pool, options).addAggregated(pipeline, handler, maxBodyBytes);
    }

    /**
     * As {@code addHttp}, for bodies of any length: the handler reads and writes them as blocking streams. A request's
     * body counts in the pool's byte budget as 64 KiB and one read or HTTP/2 window, and as 256 KiB more if that is
     * free. A write blocks while three chunks of 32 KiB are unsent.
     */
    public static void addStreamingHttp(
            ChannelPipeline pipeline, ThreadFirstExecutor pool, StreamingHttpHandler handler) {
        addStreamingHttp(pipeline, pool, handler, GateOptions.defaults());
    }

    /** As the three-argument form, with options such as exempt paths and rules for routes. */
    public static void addStreamingHttp(
            ChannelPipeline pipeline, ThreadFirstExecutor pool, StreamingHttpHandler handler, GateOptions options) {
        http(pool, options).addStreaming(pipeline, Objects.requireNonNull(handler, "handler"));
    }

    /**
     * Returns a handler, for one channel, that gives messages of a type to {@code handler} on the pool, one at a time
     * and in order. Other messages pass on in their turn. Shedding is as for {@link OnShed#CLOSE}, except on a
     * connection that {@code addHttp} saw upgraded, such as a WebSocket, where it is as for {@link OnShed#NEVER}.
     *
     * <p>Reading pauses while 64 messages or 256 KiB wait, or the byte budget is full; without room in that, a large
     * message may be shed. The next message also waits while the channel is not writable. Messages that arrived before
     * the channel closed may be handled after the next handler's {@code channelInactive}. A peer that shuts its output
     * gets the replies that are ready within 30 seconds.
     *
     * <p>A task decorator is called at a message's turn, so it may miss a thread-local that an earlier handler set only
     * around its {@code fireChannelRead}.
     *
     * <p>Removing the handler hands its waiting messages to the next one, in order. Remove it on the event loop: from
     * another thread, Netty lets new messages pass before the handler hears of its removal.
     */
    public static <T> ChannelHandler offload(
            ThreadFirstExecutor pool, Class<T> type, BlockingMessageHandler<? super T> handler) {
        return offloader(pool, type, handler, null);
    }

    /** As the three-argument form, with a choice of what a shed message leads to. */
    public static <T> ChannelHandler offload(
            ThreadFirstExecutor pool, Class<T> type, BlockingMessageHandler<? super T> handler, OnShed onShed) {
        return offloader(pool, type, handler, Objects.requireNonNull(onShed, "onShed"));
    }

    private static <T> ChannelHandler offloader(
            ThreadFirstExecutor pool,
            Class<T> type,
            BlockingMessageHandler<? super T> handler,
            @Nullable OnShed onShed) {
        RequestGate gate = gate(pool, GateOptions.defaults());
        return new Offloader<>(
                pool,
                gate,
                new ChannelGauges(gate),
                channel -> Connections.of(channel, PoolClocks.getClock(pool)),
                ShedMessage::new,
                Objects.requireNonNull(type, "type"),
                Objects.requireNonNull(handler, "handler"),
                onShed);
    }

    /**
     * Returns a replacement for a {@link DefaultEventExecutorGroup}. Each channel's events run in order on whichever of
     * the pool's threads is free. Like the group it replaces, it neither sheds nor pauses reading. Shutting it down
     * leaves the pool running.
     *
     * <p>It refuses nothing while it and the pool run, because a refused event would leak its buffer or lose {@code
     * channelInactive}. A channel gives its thread back after 16 events, and a task decorator wraps such a run rather
     * than each event.
     */
    public static EventExecutorGroup group(ThreadFirstExecutor pool) {
        return new PoolGroup(pool, new ChannelGauges(gate(pool, GateOptions.defaults())));
    }

    /** As {@link #shutdownGracefully(Channel, Duration)}, with 30 seconds, as the other servers have. */
    public static Future<Boolean> shutdownGracefully(Channel server) {
        return shutdownGracefully(server, DEFAULT_STOP_TIMEOUT);
    }

    /**
     * Stops a server gracefully. It stops listening, sheds the requests and messages that are waiting, lets running
     * handlers finish, and closes each connection once its answers are sent. That covers the connections that use
     * {@code addHttp}, {@code addStreamingHttp} or {@code offload}. Shut the event loops down afterwards.
     *
     * <p>After its last answer, a connection stays open until its client closes it or has been silent for a second, or
     * for five if it was uploading or has not acknowledged an HTTP/2 {@code PING}.
     *
     * @param server the channel that {@code bind} returned
     * @param timeout after this, the remaining connections are closed at once; their handlers are not interrupted
     * @return a future of whether everything finished in time
     */
    public static Future<Boolean> shutdownGracefully(Channel server, Duration timeout) {
        if (Objects.requireNonNull(timeout, "timeout").isNegative()) {
            throw new IllegalArgumentException("timeout (" + timeout + ") must not be negative");
        }
        return ServerConnections.of(Objects.requireNonNull(server, "server")).stop(timeout);
    }

    private static HttpPipeline http(ThreadFirstExecutor pool, GateOptions options) {
        RequestGate gate = gate(pool, options);
        return new HttpPipeline(pool, options, gate, new ChannelGauges(gate));
    }

    private static RequestGate gate(ThreadFirstExecutor pool, GateOptions options) {
        NettyVersion.check();
        RequestGate gate = new RequestGate(pool, options);
        pool.addThreadExitHook(CLEAR_THREAD_LOCALS);
        return gate;
    }
}
