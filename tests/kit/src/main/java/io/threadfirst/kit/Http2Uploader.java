package io.threadfirst.kit;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.DefaultHttp2Connection;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2RemoteFlowController;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2ConnectionAdapter;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.handler.codec.http2.WeightedFairQueueByteDistributor;
import java.util.HashMap;
import java.util.Map;

/** One HTTP/2 connection of {@link Uploads}. It keeps to the server's stream limit, and heeds its GOAWAY. */
final class Http2Uploader extends ChannelInboundHandlerAdapter {
    private final Uploads uploads;
    private final Http2ConnectionHandler codec;
    /** The requests that have no outcome yet, by stream. */
    private final Map<Integer, String> targets = new HashMap<>();

    private final Map<Integer, String> statuses = new HashMap<>();
    private String whyClosed = "closed without an answer";
    private int sent;

    Http2Uploader(Uploads uploads) {
        this.uploads = uploads;
        Http2Connection connection = new DefaultHttp2Connection(false);
        var distributor = new WeightedFairQueueByteDistributor(connection);
        distributor.allocationQuantum(uploads.plan().frameBytes());
        connection.remote().flowController(new DefaultHttp2RemoteFlowController(connection, distributor));
        this.codec = new Http2ConnectionHandlerBuilder()
                .connection(connection)
                .frameListener(new Frames())
                .build();
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        context.pipeline().addFirst(codec);
        codec.connection().addListener(new Http2ConnectionAdapter() {
            @Override
            public void onStreamClosed(Http2Stream stream) {
                context.executor().execute(() -> sendMore(context.pipeline().context(codec)));
            }
        });
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        context.flush();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a write that fails shows as its stream's outcome
    private void sendMore(ChannelHandlerContext context) {
        if (context == null || !context.channel().isActive()) {
            return;
        }
        Uploads.Plan plan = uploads.plan();
        var ours = codec.connection().local();
        boolean mayOpen = !codec.connection().goAwayReceived();
        while (mayOpen && sent < plan.requests() && targets.size() < plan.streams() && ours.canOpenStream()) {
            int stream = ours.incrementAndGetNextStreamId();
            String target = uploads.nextTarget();
            targets.put(stream, target);
            sent++;
            Http2Headers head = new DefaultHttp2Headers()
                    .method("POST")
                    .path(target)
                    .scheme("http")
                    .authority("localhost")
                    .setInt("content-length", plan.bytes());
            codec.encoder().writeHeaders(context, stream, head, 0, false, context.newPromise());
            boolean whole = plan.sentBytes() == plan.bytes();
            codec.encoder().writeData(context, stream, uploads.body(), 0, whole, context.newPromise());
        }
        if (!ours.canOpenStream()) {
            uploads.heldBack();
        }
        context.channel().flush();
        if (targets.isEmpty() && (!mayOpen || sent == plan.requests())) {
            context.channel().unsafe().close(context.voidPromise());
        }
    }

    private void end(ChannelHandlerContext context, int stream, String outcome) {
        String target = targets.remove(stream);
        statuses.remove(stream);
        if (target != null) {
            uploads.record(target, outcome);
            context.executor().execute(() -> sendMore(context));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        context.channel().unsafe().close(context.voidPromise());
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        targets.values().forEach(target -> uploads.record(target, whyClosed));
    }

    private final class Frames extends Http2FrameAdapter {
        @Override
        public void onSettingsRead(ChannelHandlerContext context, Http2Settings settings) {
            context.executor().execute(() -> sendMore(context));
        }

        @Override
        public void onHeadersRead(
                ChannelHandlerContext context,
                int stream,
                Http2Headers headers,
                int parent,
                short weight,
                boolean exclusive,
                int padding,
                boolean last) {
            statuses.putIfAbsent(stream, String.valueOf(headers.status()));
            if (last) {
                end(context, stream, statuses.get(stream));
            }
        }

        @Override
        public int onDataRead(ChannelHandlerContext context, int stream, ByteBuf data, int padding, boolean last) {
            if (last) {
                end(context, stream, statuses.get(stream));
            }
            return data.readableBytes() + padding;
        }

        @Override
        public void onRstStreamRead(ChannelHandlerContext context, int stream, long code) {
            Http2Error error = Http2Error.valueOf(code);
            end(context, stream, error == Http2Error.REFUSED_STREAM ? Uploads.REFUSED : "reset with " + error);
        }

        @Override
        public void onGoAwayRead(ChannelHandlerContext context, int lastStream, long code, ByteBuf debug) {
            whyClosed = "closed after GOAWAY with " + Http2Error.valueOf(code);
            for (int stream : Map.copyOf(targets).keySet()) {
                if (stream > lastStream) {
                    end(context, stream, Uploads.REFUSED);
                }
            }
            context.executor().execute(() -> sendMore(context));
        }
    }
}
