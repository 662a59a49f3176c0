package io.threadfirst.netty.internal.http;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderResult;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import io.threadfirst.ClientWatch;
import io.threadfirst.HeldBytes;
import io.threadfirst.RequestGate;
import io.threadfirst.ShedReason;
import io.threadfirst.netty.internal.channel.Buffers;
import io.threadfirst.netty.internal.channel.ChannelGauges;
import io.threadfirst.netty.internal.channel.Channels;
import io.threadfirst.netty.internal.channel.Inbox;
import io.threadfirst.netty.internal.connection.Connection;
import org.jspecify.annotations.Nullable;

/**
 * Lets a request with a body through once the byte budget has room for it, and pauses the channel until then. It sits
 * just ahead of whatever keeps the body: the aggregator, or else the dispatcher. A body that is being aggregated stays
 * its concern to the end, since no call exists yet. Confined to the event loop.
 */
public final class BodyIntake extends ChannelInboundHandlerAdapter implements Connection.Member {
    /** The limit where there is no aggregator. */
    public static final int STREAMED = -1;

    private final Connection connection;
    private final RequestGate gate;
    private final ChannelGauges gauges;
    private final int limit;

    @SuppressWarnings("NullAway.Init") // Netty calls handlerAdded first
    private ChannelHandlerContext context;

    private @Nullable Upload upload;
    /** The share of the request that is being passed on, for its call to take. */
    private @Nullable HeldBytes offered;

    private boolean discarding;

    /** The limit is the aggregator's, or {@link #STREAMED}. */
    public BodyIntake(Connection connection, RequestGate gate, ChannelGauges gauges, int limit) {
        this.connection = connection;
        this.gate = gate;
        this.gauges = gauges;
        this.limit = limit;
    }

    /** Gives the caller the share of the request that it has just been passed, if that has one. */
    @Nullable
    HeldBytes takeShare() {
        HeldBytes share = offered;
        offered = null;
        return share;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext added) {
        context = added;
        connection.join(this);
        added.channel().closeFuture().addListener(closed -> dropUpload());
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext ignored) {
        connection.leave(this);
        dropUpload();
    }

    @Override
    public void channelRead(ChannelHandlerContext ignored, Object message) {
        if (message instanceof HttpRequest request) {
            dropUpload();
            discarding = false;
            upload = uploadOf(request);
        }
        if (!(message instanceof HttpObject part) || (upload == null && !discarding)) {
            context.fireChannelRead(message);
        } else if (upload == null) {
            ReferenceCountUtil.release(part);
        } else {
            upload.arrive(part);
        }
    }

    /** Returns null for a request whose body nothing will keep. */
    private @Nullable Upload uploadOf(HttpRequest request) {
        if (request instanceof HttpContent
                || request.decoderResult().isFailure()
                || Requests.hasUnknownExpectation(request)
                || !context.channel().isOpen()) {
            return null;
        }
        long length = Requests.bodyLength(request);
        if (length == 0 || (limit != STREAMED && length > limit)) {
            return null;
        }
        return new Upload(
                request,
                length,
                limit == STREAMED
                        ? BodyRoom.streamed(gate.holdBytes(), RequestBody.roomFor(length, connection.window()))
                        : BodyRoom.aggregated(gate.holdBytes(), length, limit));
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext ignored) {
        if (upload != null) {
            upload.awaitClient();
        }
        context.fireChannelReadComplete();
    }

    @Override
    public void serverStopping() {
        if (upload != null) {
            upload.shed(ShedReason.SHUTDOWN);
        }
    }

    private void dropUpload() {
        if (upload != null) {
            discarding = true;
            upload.end().close();
        }
    }

    private final class Upload {
        private final HttpRequest head;
        private final long length;
        private final BodyRoom room;
        private boolean headPassed;
        private @Nullable ClientWatch watch;
        private @Nullable RoomWait wait;
        private @Nullable Inbox parked;

        Upload(HttpRequest head, long length, BodyRoom room) {
            this.head = head;
            this.length = length;
            this.room = room;
        }

        void arrive(HttpObject part) {
            if (part instanceof HttpRequest && connection.isStopping()) {
                shed(ShedReason.SHUTDOWN);
            } else if (parked == null && tryReserve(part)) {
                pass(part);
            } else {
                if (parked == null) {
                    parked = new Inbox(context.channel(), gate, gauges);
                }
                parked.add(part);
                awaitRoom(parked);
            }
        }

        private boolean tryReserve(Object part) {
            long more = room.shortfall(Buffers.sizeOf(part), false);
            boolean fits = more == 0 || room.held().tryAdd(more);
            if (fits) {
                room.granted(more);
            }
            return fits;
        }

        private void awaitRoom(Inbox parts) {
            long window = !connection.isMultiplexed()
                    ? 0
                    : Math.min(connection.window(), length < 0 ? Long.MAX_VALUE : length);
            boolean begins = wait == null;
            if (wait == null) {
                stopWatching();
                wait = new RoomWait(
                        context.channel(), gauges, connection.memory(), gate.holdBytes(), gate.maxBufferedBytes());
            }
            if (!wait.holds(room.reserved() + parts.pinned() + window)) {
                shed(ShedReason.MEMORY);
            } else if (begins) {
                wait.expect(window);
                long more = room.shortfall(Buffers.sizeOf(parts.first()), true);
                room.held().addWhenRoom(more, fits -> Channels.post(context.channel(), () -> waitEnded(fits, more)));
            }
        }

        private void waitEnded(boolean fits, long bytes) {
            Inbox parts = parked;
            RoomWait ended = wait;
            if (parts == null || ended == null) {
                return;
            }
            if (!fits) {
                shed(ShedReason.MEMORY);
                return;
            }
            room.granted(bytes);
            parked = null;
            wait = null;
            parts.drainTo(part -> {
                if (upload == this) {
                    arrive((HttpObject) part);
                } else {
                    channelRead(context, part);
                }
            });
            ended.end();
            channelReadComplete(context);
        }

        private void pass(HttpObject part) {
            headPassed = true;
            if (limit == STREAMED) {
                handOver(part);
            } else if (!(part instanceof HttpContent content)) {
                context.fireChannelRead(part);
            } else {
                if (watch != null) {
                    watch.progress(content.content().readableBytes());
                }
                HttpContent kept = room.keep(content, connection.allocator());
                if (kept instanceof LastHttpContent || kept.decoderResult().isFailure() || room.received() > limit) {
                    room.trim();
                    handOver(kept);
                } else {
                    context.fireChannelRead(kept);
                }
            }
        }

        /** Passes on the part that starts the call. There is none if the aggregator or the user's handler answers. */
        private void handOver(HttpObject part) {
            offered = end();
            context.fireChannelRead(part);
            HeldBytes untaken = takeShare();
            if (untaken != null) {
                untaken.close();
            }
        }

        void awaitClient() {
            if (wait != null) {
                return;
            }
            if (watch == null) {
                watch = gate.watchClient(
                        false, room.held(), why -> Channels.post(context.channel(), () -> giveUp(true)));
            }
            watch.beginWait();
        }

        private void stopWatching() {
            if (watch != null) {
                watch.endWait();
            }
        }

        void shed(ShedReason reason) {
            gate.recordShed(reason);
            giveUp(false);
        }

        private void giveUp(boolean clientStalled) {
            if (upload != this) {
                return;
            }
            dropUpload();
            if (headPassed) {
                LastHttpContent failed = new DefaultLastHttpContent();
                failed.setDecoderResult(DecoderResult.failure(new AbandonedBody(clientStalled)));
                context.fireChannelRead(failed);
            } else {
                Responses.send(context, Responses.shed(head, gate));
            }
        }

        /** Returns the share, which is now the caller's to close. */
        HeldBytes end() {
            upload = null;
            stopWatching();
            Inbox parts = parked;
            RoomWait ended = wait;
            parked = null;
            wait = null;
            if (parts != null) {
                parts.clear();
            }
            if (ended != null) {
                ended.end();
            }
            return room.held();
        }
    }
}
