package io.threadfirst.undertow;

import static io.threadfirst.waiting.Eventually.resultOf;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.RawHttp1;
import io.undertow.server.HttpHandler;
import io.undertow.server.protocol.http.HttpServerConnection;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.xnio.Options;
import org.xnio.XnioWorker;

class Http1ReadsTest extends UndertowFixture {
    @Test
    void aFinishedResponseDoesNotWaitForTheNextPipelinedOne() throws Exception {
        serve(limits(2, 1));

        connect().get("/quick", "/hold").expect("/quick");
    }

    @Test
    void aDispatchAfterAPipelinedExchangeHasEndedStaysOnThePool() throws Exception {
        BlockingQueue<Boolean> onPool = new LinkedBlockingQueue<>();
        serve(limits(2, 2), exchange -> {
            echoPath(exchange);
            exchange.dispatch(() -> onPool.add(pool.isWorkerThread()));
        });

        connect().get("/first", "/second");

        assertThat(onPool.take()).isTrue();
        assertThat(onPool.take()).isTrue();
    }

    static List<String> requests() {
        return List.of(
                RawHttp1.head("GET", "/hold"),
                RawHttp1.post("/hold", "small"),
                RawHttp1.post("/hold", "x".repeat(100_000)),
                RawHttp1.head("POST", "/hold", "Transfer-Encoding: chunked") + "2\r\nab\r\n0\r\n\r\n");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("requests")
    void readsStayResumedUntilTheClientSendsEarly(String request) throws Exception {
        CompletableFuture<HttpServerConnection> seen = new CompletableFuture<>();
        serve(limits(2, 2), exchange -> {
            seen.complete((HttpServerConnection) exchange.getConnection());
            if (!exchange.isRequestComplete()) {
                exchange.getInputStream().readAllBytes();
            }
            echoPath(exchange);
        });
        RawHttp1 client = connect().send(request);
        until(() -> handled.contains("/hold"));
        assertThat(seen.get().getOriginalSourceConduit().isReadResumed()).isTrue();
        assertThat(seen.get().getChannel().getSourceChannel().getReadListener()).isNotNull();

        client.get("/early");

        until(() -> !seen.get().getOriginalSourceConduit().isReadResumed());
        assertThat(handled).containsExactly("/hold");
        release();
        client.expect("/hold");
        client.expect("/early");
    }

    @Test
    void anUploadSentJustAsItsPredecessorEndsIsNeverLost() throws Exception {
        serve(
                limits(4, 100),
                exchange -> exchange.getResponseSender()
                        .send(ByteBuffer.wrap(exchange.getInputStream().readAllBytes())));
        RawHttp1 client = connect().send(RawHttp1.post("/", "0"));

        for (int i = 0; i < 3_000; i++) {
            client.send(RawHttp1.post("/", "" + (i + 1))).expect("" + i);
        }
    }

    @Test
    void aRequestSentJustAsItsPredecessorEndsIsNeverLost() throws Exception {
        serve(limits(4, 100), exchange -> exchange.getResponseSender().send(exchange.getRequestPath()));
        RawHttp1 client = connect().get("/0");

        for (int i = 0; i < 3_000; i++) {
            client.get("/" + (i + 1)).expect("/" + i);
        }
    }

    @Test
    void aReadTimeoutDoesNotCutARunningRequest() throws Exception {
        builder.setIoThreads(1).setSocketOption(Options.READ_TIMEOUT, 600_000);
        pool(1, 1);
        HttpHandler gate = ThreadFirstUndertow.gate(pool, this::echoPath);
        XnioWorker worker = assemble(exchange -> {
            // Undertow's timeout runs in real time, so it becomes short only once the request has been read.
            exchange.getConnection().setOption(Options.READ_TIMEOUT, 10);
            gate.handleRequest(exchange);
        });
        RawHttp1 running = hold();

        // The I/O thread runs its timers in order, so the read timeout would come before this one.
        CompletableFuture<Void> timeoutPassed = new CompletableFuture<>();
        worker.getIoThread().executeAfter(() -> timeoutPassed.complete(null), 200, TimeUnit.MILLISECONDS);
        resultOf(timeoutPassed);

        release();
        running.expect("/hold");
    }
}
