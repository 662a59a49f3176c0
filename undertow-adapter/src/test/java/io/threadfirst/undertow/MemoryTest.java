package io.threadfirst.undertow;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.kit.RawHttp1.post;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.inBackground;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.threadfirst.ShedReason;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.TextSocket;
import io.undertow.Handlers;
import io.undertow.UndertowOptions;
import io.undertow.server.HttpServerExchange;
import io.undertow.websockets.core.AbstractReceiveListener;
import io.undertow.websockets.core.BufferedTextMessage;
import io.undertow.websockets.core.WebSocketChannel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What waiting requests pin in Undertow, against the byte budget. */
class MemoryTest extends UndertowFixture {
    private static final int MEGABYTE = 1 << 20;

    private void countBytes(HttpServerExchange exchange) throws IOException {
        handled.add(exchange.getRequestPath());
        exchange.getResponseSender().send(exchange.getInputStream().readAllBytes().length + " bytes");
    }

    @Test
    void uploadsOnAllConnectionsShareTheBudgetUntilOneLeaves() throws Exception {
        serve(limits(1, 1_000).maxBufferedBytes(MEGABYTE));
        fillThreads();
        List<FrameClient> clients = new ArrayList<>();
        // Each reserves one and a half windows, and large shares get three quarters of the budget.
        for (int i = 0; i < 8; i++) {
            clients.add(connectFrames(65_535));
            clients.get(i).beginPost("/");
        }
        awaitBacklog(8);

        assertThat(connectHttp2().beginPost("/").outcome()).contains("busy");
        assertThat(pool.stats().shed(ShedReason.MEMORY)).isOne();

        clients.get(0).reset(1);
        awaitBacklog(7);
        clients.get(0).beginPost("/");
        awaitBacklog(8);
        for (FrameClient client : clients) {
            client.close();
        }
        awaitCount("buffered bytes", () -> pool.stats().bufferedBytes(), 0);
    }

    @ParameterizedTest
    @CsvSource({"64, 0", "1, 1"})
    void smallFramesAreChargedForTheBuffersTheyPinAndNeverStarveARunningUpload(int megabytes, int shed)
            throws Exception {
        builder.setServerOption(UndertowOptions.MAX_ENTITY_SIZE, 100L * MEGABYTE);
        serve(limits(1, 1).maxBufferedBytes((long) megabytes * MEGABYTE), this::countBytes);
        FrameClient client = connectFrames(65_535);
        int running = client.beginPost("/running");
        until(() -> !handled.isEmpty());
        int waiting = client.beginPost("/waiting");

        for (int i = 0; i < 100; i++) {
            client.data(waiting, 1, false);
            client.data(running, 16_384, false);
            client.ping();
        }

        assertThat(pool.stats().shed(ShedReason.MEMORY)).isEqualTo(shed);
        if (shed == 0) {
            assertThat(pool.stats().bufferedBytes()).isGreaterThan(80 * 16_000);
        }
        client.data(running, 0, true);
        client.data(waiting, 0, true);
        assertThat(client.body(running)).isEqualTo("1638400 bytes");
        awaitCount("buffered bytes", () -> pool.stats().bufferedBytes(), 0);
    }

    @Test
    void largeHeadsAreChargedOnceManyRequestsWait() throws Exception {
        serve(limits(1, 1_000).maxBufferedBytes(4 * MEGABYTE));
        fillThreads();
        crowd();
        String large = head("GET", "/", "Large: " + "x".repeat(900_000));
        for (int i = 1; i <= 3; i++) {
            connect().send(large);
            awaitBacklog(100 + i);
        }

        connect().send(large).expect(503);

        assertThat(pool.stats().shed(ShedReason.MEMORY)).isOne();
        admit("/small");
        release();
        awaitCount("buffered bytes", () -> pool.stats().bufferedBytes(), 0);
    }

    @Test
    void aSmallBodyInACrowdPinsOnlyItsOwnBytes() throws Exception {
        serve(limits(1, 1_000), this::countBytes);
        fillThreads();
        crowd();

        RawHttp1 client = connect().send(post("/", "hello") + head("GET", "/"));

        awaitBacklog(101);
        assertThat(pool.stats().bufferedBytes()).isBetween(5L, 100L);
        release();
        client.expect("5 bytes", "0 bytes");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWebSocketWhoseMessagesWaitForAThreadIsPausedAndLosesNone(boolean inOrder) throws Exception {
        AtomicInteger received = new AtomicInteger();
        AtomicInteger done = new AtomicInteger();
        serve(limits(1, 10), Handlers.websocket((exchange, channel) -> {
            Executor worker = inOrder ? new OrderedExecutor(channel.getWorker()) : channel.getWorker();
            channel.getReceiveSetter().set(new AbstractReceiveListener() {
                @Override
                protected void onFullTextMessage(WebSocketChannel from, BufferedTextMessage message) {
                    received.incrementAndGet();
                    worker.execute(done::incrementAndGet);
                }
            });
            channel.resumeReceives();
        }));
        TextSocket socket = closeLater(new TextSocket(port(), "/"));
        awaitIdle();
        fillThreads();

        Future<Void> sent = inBackground(() -> {
            for (int i = 0; i < 2_000; i++) {
                socket.send("x".repeat(10_000));
            }
        });

        until(() -> pool.stats().bufferedBytes() > MEGABYTE);
        assertThatThrownBy(() -> sent.get(1, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
        assertThat(received).hasValueLessThan(150);
        release();
        awaitCount("handled messages", done::get, 2_000);
        awaitCount("buffered bytes", () -> pool.stats().bufferedBytes(), 0);
    }

    /** Runs its tasks one after another in one task of the worker's, as Undertow does for Jakarta WebSockets. */
    private static final class OrderedExecutor implements Executor {
        private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
        private final AtomicInteger unfinished = new AtomicInteger();
        private final Executor worker;

        OrderedExecutor(Executor worker) {
            this.worker = worker;
        }

        @Override
        public void execute(Runnable task) {
            tasks.add(task);
            if (unfinished.getAndIncrement() == 0) {
                worker.execute(() -> {
                    do {
                        tasks.remove().run();
                    } while (unfinished.decrementAndGet() > 0);
                });
            }
        }
    }

    private void crowd() throws IOException {
        FrameClient client = connectFrames(65_535);
        for (int i = 0; i < 100; i++) {
            client.get("/");
        }
        awaitBacklog(100);
    }
}
