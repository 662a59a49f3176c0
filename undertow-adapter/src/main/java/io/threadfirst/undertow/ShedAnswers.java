package io.threadfirst.undertow;

import io.threadfirst.ShedResponse;
import io.threadfirst.internal.time.Clock;
import io.undertow.io.IoCallback;
import io.undertow.io.Sender;
import io.undertow.server.AbstractServerConnection;
import io.undertow.server.Connectors;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http.HttpContinue;
import io.undertow.server.protocol.http2.Http2ServerConnection;
import io.undertow.util.HttpString;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.xnio.conduits.StreamSinkConduit;

/**
 * Answers shed requests, on their I/O threads. It ends the exchanges itself, because Undertow's way closes the socket or
 * resets the stream under a client that is still sending, who then sees no answer.
 */
final class ShedAnswers {
    private static final System.Logger LOG = System.getLogger("io.threadfirst.undertow");

    /** Each answer that awaits a flow-control window pins a buffer. Further ones get no body, and so need no window. */
    private static final int MOST_UNSENT_ON_A_CONNECTION = 16;
    /**
     * A client may send its next upload as soon as it has an answer, and still send all of the shed one. Those would pile
     * up, and take the connection from the running ones. So past this many, an answer ends only when its body does.
     */
    private static final int MOST_DISCARDS_AHEAD = 32;

    private final ClientTimeouts timeouts;
    private final Linger linger;
    private final Clock clock;

    ShedAnswers(ClientTimeouts timeouts, Linger linger, Clock clock) {
        this.timeouts = timeouts;
        this.linger = linger;
        this.clock = clock;
    }

    void answer(HttpServerExchange exchange, ShedResponse response, @Nullable Http2Connection http2) {
        boolean hasBody = !exchange.isRequestComplete();
        boolean bodyMayNotCome = hasBody && HttpContinue.requiresContinueResponse(exchange);
        if (bodyMayNotCome) {
            // Or an outer HttpContinueReadHandler would close the request's side.
            HttpContinue.markContinueResponseSent(exchange);
            exchange.setPersistent(false);
        }
        boolean holdEnd = hasBody && !bodyMayNotCome && http2 != null && http2.discards >= MOST_DISCARDS_AHEAD;
        Answer answer = new Answer(http2, bodyMayNotCome, holdEnd);
        try {
            send(exchange, response, answer, http2 == null || ++http2.unsentAnswers <= MOST_UNSENT_ON_A_CONNECTION);
        } catch (RuntimeException failure) {
            LOG.log(System.Logger.Level.ERROR, "cannot answer the shed request " + exchange, failure);
            answer.fail(exchange);
        }
        if (hasBody && !exchange.isComplete()) {
            new BodyDiscard(exchange, http2, timeouts, linger, clock)
                    .start(holdEnd ? () -> answer.release(exchange) : null);
        }
    }

    private static void send(HttpServerExchange exchange, ShedResponse response, Answer answer, boolean withBody) {
        // Leaves blocking mode, in case an outer handler has started it.
        exchange.startBlocking(null);
        exchange.setStatusCode(response.status());
        response.headers()
                .forEach((name, value) -> exchange.getResponseHeaders().put(HttpString.tryFromString(name), value));
        ByteBuffer body = withBody ? response.body() : ByteBuffer.allocate(0);
        exchange.setResponseContentLength(body.remaining());
        exchange.getResponseSender().send(body, answer);
    }

    /** Follows one answer, which is written and then flushed. */
    private static final class Answer implements IoCallback {
        private final @Nullable Http2Connection http2;
        private final boolean endOutput;
        private boolean holdEnd;
        private boolean written;
        private boolean ended;

        Answer(@Nullable Http2Connection http2, boolean endOutput, boolean holdEnd) {
            this.http2 = http2;
            this.endOutput = endOutput;
            this.holdEnd = holdEnd;
        }

        @Override
        public void onComplete(HttpServerExchange exchange, Sender sender) {
            if (!written) {
                written = true;
                if (holdEnd && exchange.getConnection() instanceof Http2ServerConnection stream) {
                    flushAllButTheEnd(exchange, stream);
                } else {
                    sender.close(this);
                }
                return;
            }
            end();
            // A stream that was reset meanwhile reports its flush as done, and nothing else.
            Connectors.terminateResponse(exchange);
            if (endOutput && exchange.getConnection() instanceof AbstractServerConnection connection) {
                try {
                    StreamSinkConduit output = connection.getOriginalSinkConduit();
                    output.terminateWrites();
                    output.flush();
                } catch (IOException gone) {
                    fail(exchange);
                }
            }
        }

        private void flushAllButTheEnd(HttpServerExchange exchange, Http2ServerConnection stream) {
            try {
                if (Http2Streams.sinkOf(stream).flush()) {
                    end();
                }
            } catch (IOException gone) {
                fail(exchange);
            }
        }

        void release(HttpServerExchange exchange) {
            holdEnd = false;
            if (exchange.isResponseComplete()) {
                end();
            } else if (written) {
                exchange.getResponseSender().close(this);
            }
        }

        @Override
        public void onException(HttpServerExchange exchange, Sender sender, IOException gone) {
            fail(exchange);
        }

        void fail(HttpServerExchange exchange) {
            end();
            Exchanges.abandon(exchange);
        }

        private void end() {
            if (http2 != null && !ended) {
                http2.unsentAnswers--;
            }
            ended = true;
        }
    }
}
