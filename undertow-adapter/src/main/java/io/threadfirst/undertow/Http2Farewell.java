package io.threadfirst.undertow;

import io.threadfirst.internal.time.Clock;
import io.undertow.connector.PooledByteBuffer;
import io.undertow.protocols.http2.AbstractHttp2StreamSourceChannel;
import io.undertow.protocols.http2.Http2Channel;
import io.undertow.protocols.http2.Http2HeadersStreamSinkChannel;
import io.undertow.protocols.http2.Http2PingStreamSourceChannel;
import io.undertow.protocols.http2.Http2StreamSourceChannel;
import io.undertow.server.protocol.framed.SendFrameHeader;
import io.undertow.util.ImmediatePooledByteBuffer;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.xnio.IoUtils;

/**
 * Ends an HTTP/2 connection whose answers have all been written. A first GOAWAY stops new streams, a second names the last
 * one, and the reply to a PING behind them proves that the client has read everything.
 *
 * <p>It must not begin sooner: some clients reply with a GOAWAY of their own, on which Undertow resets every stream.
 */
final class Http2Farewell implements Linger.Client {
    private static final long BETWEEN_GOAWAYS_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long LONGEST_SILENCE_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final Field LAST_STREAM = NonPublicMembers.field(Http2Channel.class, "lastGoodStreamId");

    private final Http2Channel channel;
    private final Clock clock;

    // These belong to the stopping thread.
    private int goAways;
    private long beganAt;

    /** Belongs to the I/O thread. */
    private boolean lastStreamNamed;

    private volatile long heardAt;
    private volatile boolean confirmed;

    Http2Farewell(Http2Channel channel, Clock clock) {
        this.channel = channel;
        this.clock = clock;
    }

    @Override
    public boolean isReadyToClose(long now) {
        if (goAways == 0) {
            beganAt = now;
            heardAt = now;
            nextStep(() -> goAway(Integer.MAX_VALUE));
        } else if (goAways == 1 && now - beganAt >= BETWEEN_GOAWAYS_NANOS) {
            nextStep(this::nameLastStream);
        }
        return confirmed || !channel.isOpen() || now - heardAt >= LONGEST_SILENCE_NANOS;
    }

    private void nextStep(Runnable step) {
        goAways++;
        try {
            channel.getIoThread().execute(step);
        } catch (RejectedExecutionException stopped) {
            confirmed = true;
        }
    }

    private void nameLastStream() {
        lastStreamNamed = true;
        goAway(NonPublicMembers.get(LAST_STREAM, channel, Integer.class));
        channel.sendPing(new byte[Long.BYTES]);
    }

    private void goAway(int lastStream) {
        try {
            new GoAway(channel, lastStream).shutdownWrites();
        } catch (IOException broken) {
            IoUtils.safeClose(channel);
        }
    }

    /** Reads the next frame in Undertow's place, and returns true, once the last stream has been named. */
    boolean receive() {
        if (!lastStreamNamed) {
            return false;
        }
        heardAt = clock.nanoTime();
        try {
            AbstractHttp2StreamSourceChannel frame = channel.receive();
            if (frame instanceof Http2PingStreamSourceChannel ping && ping.isAck()) {
                confirmed = true;
            } else if (frame instanceof Http2StreamSourceChannel tooLate) {
                tooLate.setIgnoreForceClose(true);
                tooLate.close();
            }
        } catch (IOException broken) {
            IoUtils.safeClose(channel);
        }
        return true;
    }

    /** Undertow closes the socket right behind its own GOAWAY. This is its only kind of frame that can be extended. */
    private static final class GoAway extends Http2HeadersStreamSinkChannel {
        private static final int HEADER_BYTES = 9;
        private static final int PAYLOAD_BYTES = 8;
        private static final int TYPE = 7;

        private final int lastStream;

        GoAway(Http2Channel channel, int lastStream) {
            super(channel, 0);
            this.lastStream = lastStream;
        }

        @Override
        protected SendFrameHeader createFrameHeaderImpl() {
            ByteBuffer frame = ByteBuffer.allocate(HEADER_BYTES + PAYLOAD_BYTES)
                    .putInt(PAYLOAD_BYTES << 8 | TYPE)
                    .put((byte) 0) // flags
                    .putInt(0) // the stream
                    .putInt(lastStream)
                    .putInt(Http2Channel.ERROR_NO_ERROR);
            PooledByteBuffer bytes = new ImmediatePooledByteBuffer(frame.flip());
            return new SendFrameHeader(bytes);
        }

        /** There is no stream to reset. */
        @Override
        protected void channelForciblyClosed() {}
    }
}
