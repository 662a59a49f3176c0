package io.threadfirst.jetty;

import io.threadfirst.ShedResponse;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable;
import org.jspecify.annotations.Nullable;

/**
 * Answers a shed request. On HTTP/2 it then discards the body that is still arriving: ending the request sooner would
 * reset the stream, and many clients report that instead of the answer. On HTTP/1, {@link Http1Lingering} sees to it.
 */
final class ShedAnswer implements Invocable.Task {
    private enum Body {
        OVER,
        AWAITED,
        FLOWING
    }

    private final StartedGate gate;
    private final GatedRequest request;
    private final Callback callback;
    private final Http2Link link;
    private final DiscardLimit limit;
    /** The write and the discarding go on side by side, since a client may not read until it has sent everything. */
    private final AtomicInteger unfinished = new AtomicInteger(2);

    private volatile @Nullable Throwable writeFailure;

    private ShedAnswer(StartedGate gate, GatedRequest request, Callback callback, Http2Link link) {
        this.gate = gate;
        this.link = link;
        this.limit = new DiscardLimit(request.getConnectionMetaData().getConnector(), gate.clock);
        this.request = request;
        this.callback = callback;
    }

    static void send(
            StartedGate gate, GatedRequest request, ShedResponse answer, Response response, Callback callback) {
        try {
            response.setStatus(answer.status());
            answer.headers().forEach(response.getHeaders()::put);
            Http2Link link = request.link;
            if (link != null && request.hasBody()) {
                request.excuse();
                if (discard(request) != Body.OVER) {
                    new ShedAnswer(gate, request, callback, link).begin(response, answer);
                    return;
                }
            } else {
                // If a body is still on its way, this makes an HTTP/1 answer announce that the connection closes.
                request.consumeAvailable();
            }
            response.write(true, answer.body(), callback);
        } catch (Throwable unwritable) {
            callback.failed(unwritable);
        }
    }

    private static Body discard(GatedRequest request) {
        for (int i = 0; i < DiscardLimit.READS_IN_A_TURN; i++) {
            Content.Chunk chunk = request.read();
            if (chunk == null) {
                return Body.AWAITED;
            }
            chunk.release();
            if (chunk.isLast() || chunk.getFailure() != null) {
                return Body.OVER;
            }
        }
        return Body.FLOWING;
    }

    private void begin(Response response, ShedResponse answer) {
        link.countDiscarding(1);
        request.shortenIdleTimeout(limit);
        response.write(
                true, answer.body(), Callback.from(InvocationType.NON_BLOCKING, () -> written(null), this::written));
        run();
    }

    @Override
    public void run() {
        Body body = discard(request);
        if (body == Body.OVER || limit.isOver()) {
            finishOne();
        } else if (body == Body.AWAITED) {
            request.demand(this);
        } else {
            gate.runBriefly(this);
        }
    }

    private void written(@Nullable Throwable failure) {
        writeFailure = failure;
        finishOne();
    }

    private void finishOne() {
        if (unfinished.decrementAndGet() > 0) {
            return;
        }
        if (gate.obstacle == null) {
            finish();
        } else {
            // This may be the selector, and finishing calls the request log.
            gate.runBriefly(this::finish);
        }
    }

    private void finish() {
        link.countDiscarding(-1);
        Throwable failure = writeFailure;
        if (failure == null) {
            callback.succeeded();
        } else {
            callback.failed(failure);
        }
    }

    @Override
    public InvocationType getInvocationType() {
        return InvocationType.NON_BLOCKING;
    }
}
