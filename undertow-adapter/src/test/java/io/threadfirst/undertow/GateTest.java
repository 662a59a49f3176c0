package io.threadfirst.undertow;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.RawHttp2;
import io.undertow.server.HttpHandler;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class GateTest extends UndertowFixture {
    @Test
    void aHandlersCallbacksStayOnThePoolWhenTheBodyIsSlow() throws Exception {
        serve(limits(1, 1), exchange -> {
            handled.add("head");
            exchange.getRequestReceiver()
                    .receiveFullString(
                            (received, body) -> received.getResponseSender().send(body + " " + pool.isWorkerThread()));
        });
        RawHttp1 client = connect().send(head("POST", "/", "Content-Length: 4")).send("sl");
        until(() -> !handled.isEmpty());

        client.send("ow").expect("slow true");
    }

    @Test
    void aHandlerThatThrowsCountsAsFailed() throws Exception {
        serve(limits(1, 1), exchange -> {
            throw new IOException("expected");
        });

        connect().get("/").expect(500);

        assertThat(pool.stats().failed()).isOne();
    }

    @Test
    void aHandlersOwnDispatchIsNotRefusedByAFullPool() throws Exception {
        serve(limits(1, 0), exchange -> exchange.dispatch(this::echoPath));

        connect().get("/twice").expect("/twice");
    }

    @Test
    void aShedRequestThatExpectsContinueDoesNotWaitForItsBody() throws Exception {
        serve(limits(1, 0));
        hold();
        RawHttp1 client = connect().send(head("POST", "/", "Content-Length: 10", "Expect: 100-continue"));

        client.expect(503);
        client.expectEnd();
    }

    @Test
    void aGateShedsPromptlyAfterAnOuterHandlerHasStartedBlockingMode() throws Exception {
        pool(1, 0);
        HttpHandler gate = ThreadFirstUndertow.gate(pool, this::echoPath);
        assemble(exchange -> {
            exchange.startBlocking();
            gate.handleRequest(exchange);
        });
        hold();

        connect().get("/").expect(503);
        RawHttp2 http2 = connectHttp2();
        assertThat(http2.get("/").outcome()).contains("busy");
    }
}
