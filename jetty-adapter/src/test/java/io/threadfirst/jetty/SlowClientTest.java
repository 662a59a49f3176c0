package io.threadfirst.jetty;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.waiting.Eventually.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.GateOptions;
import io.threadfirst.kit.RawHttp1;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.junit.jupiter.api.Test;

class SlowClientTest extends JettyFixture {
    private static final String UPLOAD = head("POST", "/", "Content-Length: 4");

    private void serveWithTimeout(int millis, Handler handler) throws Exception {
        GateOptions options = GateOptions.defaults().withClientTimeout(Duration.ofMillis(millis));
        start(ThreadFirstJetty.server(pool(1, 1), handler, options));
    }

    @Test
    void aReaderTooSlowForTheSelectorToNoticeIsNotCut() throws Exception {
        serveWithTimeout(2_500, handler((request, response, callback) -> {
            Content.Sink.write(response, true, ByteBuffer.allocate(16 << 20));
            callback.succeeded();
        }));
        RawHttp1 client = send("/");
        client.replyHead();

        // Far less than a third of the socket's buffer within the timeout.
        int readBytes = 240 << 10;
        runSlowClient(Duration.ofMillis(2_500), () -> client.text(readBytes));

        assertThat(pool.stats().clientTimeouts()).isZero();
        assertThat(client.text((16 << 20) - 3 * readBytes).length()).isEqualTo((16 << 20) - 3 * readBytes);
    }

    @Test
    void aClientTimeoutThatWasChosenCoversAsynchronousReads() throws Exception {
        serveWithTimeout(200, handler((request, response, callback) -> Content.Source.consumeAll(request, callback)));

        RawHttp1 client = connect().send(UPLOAD);

        advanceUntilClientTimeouts(1);
        client.expectEnd();
    }

    @Test
    void withoutOneASilentClientMeetsJettysIdleTimeoutAsEver() throws Exception {
        CompletableFuture<Throwable> failure = new CompletableFuture<>();
        serve(1, 1, handler((request, response, callback) -> {
            try {
                Content.Source.asInputStream(request).read();
            } catch (IOException e) {
                failure.complete(e);
            }
            callback.succeeded();
        }));
        RawHttp1 client = connect().send(UPLOAD);
        awaitClientWaits(1);

        clock.advanceMillis(connector.getIdleTimeout());
        expireIdleTimeout(client);

        client.expect(200);

        assertThat(resultOf(failure)).hasCauseInstanceOf(TimeoutException.class);
        assertThat(pool.stats().clientTimeouts()).isZero();
    }
}
