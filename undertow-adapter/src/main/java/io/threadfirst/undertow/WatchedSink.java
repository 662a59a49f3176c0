package io.threadfirst.undertow;

import io.undertow.protocols.http2.Http2StreamSinkChannel;
import io.undertow.server.ServerConnection;
import io.undertow.server.protocol.http2.Http2ServerConnection;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.util.concurrent.TimeUnit;
import org.xnio.StreamConnection;
import org.xnio.channels.StreamSourceChannel;
import org.xnio.conduits.AbstractStreamSinkConduit;
import org.xnio.conduits.StreamSinkConduit;

/** Puts a time limit on blocked writes of a response. Every blocking API of Undertow and its servlets ends up here. */
final class WatchedSink extends AbstractStreamSinkConduit<StreamSinkConduit> {
    private final ServerConnection connection;
    private final ClientWait wait;
    private boolean reset;

    WatchedSink(StreamSinkConduit next, ServerConnection connection, ClientWait wait) {
        super(next);
        this.connection = connection;
        this.wait = wait;
    }

    @Override
    public void awaitWritable() throws IOException {
        awaitWritable(Long.MAX_VALUE, TimeUnit.MILLISECONDS);
    }

    @Override
    public void awaitWritable(long time, TimeUnit unit) throws IOException {
        // On HTTP/2 every response waits for the I/O thread, so a flag that the handler has left set would fail them
        // all.
        boolean interrupted = Thread.interrupted();
        try {
            wait.await(time, unit, this::block);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void block(long millis) throws IOException {
        if (connection instanceof Http2ServerConnection stream && wait.isWatched()) {
            attendTo(stream);
        }
        StreamConnection beneathTls = Sockets.beneathTls(connection);
        if (beneathTls == null || awaitRoom(beneathTls, millis)) {
            next.awaitWritable(millis, TimeUnit.MILLISECONDS);
        }
    }

    /** Undertow's TLS waits for room without a time limit, so it is asked only when the socket has some. */
    private static boolean awaitRoom(StreamConnection socket, long millis) throws IOException {
        long began = System.nanoTime();
        socket.getSinkChannel().awaitWritable(millis, TimeUnit.MILLISECONDS);
        return System.nanoTime() - began < TimeUnit.MILLISECONDS.toNanos(millis) / 2;
    }

    /** Undertow does not wake the writer of a stream that is reset, nor try a full socket again before it reports room. */
    private void attendTo(Http2ServerConnection stream) throws ClosedChannelException {
        if (Http2Resets.isReset(stream)) {
            Http2Resets.dropUnsent(stream);
            reset = true;
            throw new ClosedChannelException();
        }
        Http2Streams.connectionOf(stream).flush();
    }

    @Override
    public boolean flush() throws IOException {
        wait.failIfCutOff();
        // Undertow would wait for this flush before it ended the exchange.
        if (reset) {
            throw new ClosedChannelException();
        }
        boolean waits = false;
        try {
            waits = !next.flush();
            if (!waits && connection instanceof Http2ServerConnection stream) {
                reportEnd(Http2Streams.responseOf(stream));
            }
            return !waits;
        } finally {
            if (!waits) {
                wait.end();
            }
        }
    }

    /**
     * If the last frame goes out in the middle of a flush, that closes the stream without telling the exchange, which then
     * resets it, and some clients discard the response. Another flush tells it.
     */
    private static void reportEnd(Http2StreamSinkChannel response) throws IOException {
        if (!response.isOpen()) {
            response.flush();
        }
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        return (int) wait.move(() -> next.write(source));
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) throws IOException {
        return wait.move(() -> next.write(sources, offset, length));
    }

    @Override
    public int writeFinal(ByteBuffer source) throws IOException {
        return (int) wait.move(() -> next.writeFinal(source));
    }

    @Override
    public long writeFinal(ByteBuffer[] sources, int offset, int length) throws IOException {
        return wait.move(() -> next.writeFinal(sources, offset, length));
    }

    @Override
    public long transferFrom(FileChannel source, long position, long count) throws IOException {
        return wait.move(() -> next.transferFrom(source, position, count));
    }

    @Override
    public long transferFrom(StreamSourceChannel source, long count, ByteBuffer through) throws IOException {
        return wait.move(() -> next.transferFrom(source, count, through));
    }
}
