package io.threadfirst.undertow;

import io.undertow.server.HttpServerExchange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.TimeUnit;
import org.xnio.channels.StreamSinkChannel;
import org.xnio.conduits.AbstractStreamSourceConduit;
import org.xnio.conduits.StreamSourceConduit;

/** Puts a time limit on blocked reads of a request body. Every blocking API of Undertow and its servlets ends up here. */
final class WatchedSource extends AbstractStreamSourceConduit<StreamSourceConduit> {
    private final HttpServerExchange exchange;
    private final ClientWait wait;

    WatchedSource(StreamSourceConduit next, HttpServerExchange exchange, ClientWait wait) {
        super(next);
        this.exchange = exchange;
        this.wait = wait;
    }

    @Override
    public void awaitReadable() throws IOException {
        awaitReadable(Long.MAX_VALUE, TimeUnit.MILLISECONDS);
    }

    @Override
    public void awaitReadable(long time, TimeUnit unit) throws IOException {
        wait.await(time, unit, millis -> next.awaitReadable(millis, TimeUnit.MILLISECONDS));
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        int bytes = (int) wait.move(() -> next.read(target));
        Http1Reads.resumeAfterBody(exchange);
        return bytes;
    }

    @Override
    public long read(ByteBuffer[] targets, int offset, int length) throws IOException {
        return wait.move(() -> next.read(targets, offset, length));
    }

    @Override
    public long transferTo(long position, long count, FileChannel target) throws IOException {
        return wait.move(() -> next.transferTo(position, count, target));
    }

    @Override
    public long transferTo(long count, ByteBuffer through, StreamSinkChannel target) throws IOException {
        return wait.move(() -> next.transferTo(count, through, target));
    }
}
