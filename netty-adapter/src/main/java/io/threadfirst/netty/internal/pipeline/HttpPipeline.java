package io.threadfirst.netty.internal.pipeline;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerUpgradeHandler;
import io.threadfirst.GateOptions;
import io.threadfirst.RequestGate;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.internal.time.PoolClocks;
import io.threadfirst.netty.BlockingHttpHandler;
import io.threadfirst.netty.StreamingHttpHandler;
import io.threadfirst.netty.internal.channel.ChannelGauges;
import io.threadfirst.netty.internal.channel.Inbox;
import io.threadfirst.netty.internal.connection.Connection;
import io.threadfirst.netty.internal.connection.WriteStall;
import io.threadfirst.netty.internal.http.BodyIntake;
import io.threadfirst.netty.internal.http.HttpDispatcher;
import io.threadfirst.netty.internal.http1.Http1Pipeline;
import io.threadfirst.netty.internal.http2.Http2Pipeline;
import io.threadfirst.netty.internal.http2.Http2Support;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Completes a pipeline for HTTP: codec, sequencer or stream guard, the user's own handlers, intake, aggregator,
 * dispatcher. The intake is added with a channel's first body.
 */
public final class HttpPipeline {
    /** The name of the handler that is added last. */
    public static final String LAST_HANDLER = "threadfirst-http";

    private static final String AGGREGATOR = "threadfirst-aggregator";

    private interface LastHandlers {
        void add(ChannelPipeline pipeline, Connection connection, RequestGate gate);
    }

    private final ThreadFirstExecutor pool;
    private final GateOptions options;
    private final RequestGate ownGate;
    private final ChannelGauges gauges;

    public HttpPipeline(ThreadFirstExecutor pool, GateOptions options, RequestGate gate, ChannelGauges gauges) {
        this.pool = pool;
        this.options = options;
        this.ownGate = gate;
        this.gauges = gauges;
    }

    public void addAggregated(ChannelPipeline pipeline, BlockingHttpHandler handler, int maxBodyBytes) {
        install(pipeline, (requests, connection, gate) -> {
            if (aggregator(requests) == null) {
                requests.addLast(AGGREGATOR, new HttpObjectAggregator(maxBodyBytes));
            }
            requests.addLast(LAST_HANDLER, HttpDispatcher.aggregated(connection, gate, handler));
        });
    }

    public void addStreaming(ChannelPipeline pipeline, StreamingHttpHandler handler) {
        install(
                pipeline,
                (requests, connection, gate) ->
                        requests.addLast(LAST_HANDLER, HttpDispatcher.streaming(connection, gate, gauges, handler)));
    }

    private void install(ChannelPipeline pipeline, LastHandlers lastHandlers) {
        Channel channel = Objects.requireNonNull(pipeline, "pipeline").channel();
        if (!channel.isRegistered() || !channel.eventLoop().inEventLoop()) {
            throw new IllegalStateException(
                    "HTTP must be added on the channel's event loop, as in a ChannelInitializer, not on "
                            + Thread.currentThread().getName());
        }
        Connection connection = Connections.of(channel, PoolClocks.getClock(pool));
        if (Http2Support.hasFrameCodec(pipeline)) {
            Http2Pipeline.multiplex(pipeline, LAST_HANDLER, stream -> install(stream, lastHandlers));
            return;
        }

        RequestGate gate = connection.gateFor(pool, options, ownGate);
        Runnable beforeBody = () -> addIntake(pipeline, connection, gate);
        if (Http2Support.isStream(channel)) {
            Http2Pipeline.prepareStream(pipeline, connection, gate, beforeBody);
        } else {
            Http1Pipeline.prepare(
                    pipeline,
                    connection,
                    new Inbox(channel, gate, gauges),
                    new WriteStall(channel, connection, gate, null),
                    beforeBody);
        }
        lastHandlers.add(pipeline, connection, gate);
    }

    private void addIntake(ChannelPipeline pipeline, Connection connection, RequestGate gate) {
        if (pipeline.get(BodyIntake.class) != null) {
            return;
        }
        ChannelHandlerContext aggregator = aggregator(pipeline);
        ChannelHandlerContext keeper = aggregator == null ? pipeline.context(HttpDispatcher.class) : aggregator;
        if (keeper != null) {
            int limit =
                    keeper.handler() instanceof HttpObjectAggregator own ? own.maxContentLength() : BodyIntake.STREAMED;
            pipeline.addBefore(keeper.name(), "threadfirst-intake", new BodyIntake(connection, gate, gauges, limit));
        }
    }

    /** Returns the aggregator that requests pass before the dispatcher, if there is one. */
    private static @Nullable ChannelHandlerContext aggregator(ChannelPipeline pipeline) {
        ChannelHandlerContext first = pipeline.context(HttpObjectAggregator.class);
        if (first == null || first.name().equals(AGGREGATOR)) {
            return first;
        }
        for (ChannelHandler handler : pipeline.toMap().values()) {
            if (handler instanceof HttpDispatcher) {
                break;
            }
            // An upgrade handler is an aggregator by type, but only for the requests that it upgrades.
            if (handler instanceof HttpObjectAggregator && !(handler instanceof HttpServerUpgradeHandler)) {
                return pipeline.context(handler);
            }
        }
        return null;
    }
}
