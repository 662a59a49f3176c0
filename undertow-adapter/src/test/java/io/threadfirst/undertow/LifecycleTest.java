package io.threadfirst.undertow;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.threadfirst.kit.RawHttp1;
import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.SameThreadExecutor;
import java.lang.management.ManagementFactory;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.xnio.XnioWorker;

class LifecycleTest extends UndertowFixture {
    @Test
    void theListenersAreClosedBeforeAnyClientIsSentAway() throws Exception {
        serve(limits(1, 1));
        RawHttp1 running = hold();
        RawHttp1 waiting = admit("/waiting");

        Future<Void> stopped = inBackground(server::stop);

        waiting.expect(503);
        assertThat(server.address()).isEqualTo(address);
        assertThatThrownBy(this::connect).isInstanceOf(ConnectException.class);
        release();
        running.expect("/hold");
        clock.advanceUntilDone(stopped);
    }

    @Test
    void stopWaitsForAnExchangeThatOutlivesItsHandler() throws Exception {
        CompletableFuture<HttpServerExchange> parked = new CompletableFuture<>();
        serve(
                limits(1, 1),
                exchange -> exchange.dispatch(SameThreadExecutor.INSTANCE, () -> parked.complete(exchange)));
        connect().get("/");
        parked.get();
        awaitIdle();

        assertThat(server.stop(Duration.ofMillis(50))).isFalse();
    }

    @Test
    void stopWaitsForAHandlerThatOutlivesItsExchange() throws Exception {
        builder.setServerOption(UndertowOptions.SHUTDOWN_TIMEOUT, 50);
        serve(limits(1, 1), exchange -> {
            echoPath(exchange);
            awaitRelease();
        });
        connect().get("/").reply();

        assertThat(server.stop()).isFalse();
    }

    @Test
    void aTimedOutStopFreesAThreadThatWritesToAClientThatNeverReads() throws Exception {
        serve(limits(1, 1), exchange -> {
            handled.add("writing");
            byte[] chunk = new byte[1 << 16];
            while (true) {
                exchange.getOutputStream().write(chunk);
            }
        });
        hold();

        assertThat(server.stop(Duration.ofMillis(200))).isFalse();

        awaitIdle();
    }

    @Test
    void aTimedOutStopInterruptsOnlyItsOwnHandlers() throws Exception {
        serve(limits(2, 1));
        UndertowServer other =
                ThreadFirstUndertow.server(pool, Undertow.builder().addHttpListener(0, LOOPBACK), this::echoPath);
        atEnd(() -> other.stop(Duration.ZERO));
        hold();
        address = other.start().address();
        RawHttp1 spared = hold();

        assertThat(server.stop(Duration.ZERO)).isFalse();

        awaitSubmitted(1);
        release();
        spared.expect("/hold");
    }

    @Test
    void aHandlerCanStopItsOwnServer() throws Exception {
        CompletableFuture<Boolean> clean = new CompletableFuture<>();
        serve(limits(1, 1), exchange -> {
            echoPath(exchange);
            clean.complete(server.stop(PATIENCE) && !Thread.currentThread().isInterrupted());
        });

        connect().get("/stop").expect("/stop");
        assertThat(clock.advanceUntilDone(clean)).isTrue();
    }

    @Test
    void anInterruptCutsTheWaitShortAndIsKept() throws Exception {
        serve(limits(1, 1));
        hold();

        Thread.currentThread().interrupt();

        assertThat(server.stop(Duration.ofDays(365_000))).isFalse();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(server.isRunning()).isFalse();
    }

    @Test
    void aStoppedServerLeavesNothingBehindAndStartsAgain() throws Exception {
        serve(limits(2, 2));
        for (int round = 0; round < 3; round++) {
            address = server.start().address();
            connect().get("/up").expect("/up");
            XnioWorker worker = server.undertow().getWorker();

            clock.advanceDuring(server::close);

            assertThat(worker.isTerminated()).isTrue();
            assertThatThrownBy(this::connect).isInstanceOf(ConnectException.class);
            assertThatThrownBy(server::address).hasMessage("api: the server is not running");
            assertNoWorkerIsLeft();
        }
    }

    @Test
    void aStartOnABusyPortLeavesNothingBehindAndCanBeRetried() throws Exception {
        pool(1, 1);
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getAllByName(LOOPBACK)[0])) {
            builder.addHttpListener(taken.getLocalPort(), LOOPBACK);
            server = ThreadFirstUndertow.server(pool, builder, this::echoPath);
            atEnd(() -> server.stop(Duration.ZERO));

            assertThatThrownBy(server::start).hasCauseInstanceOf(BindException.class);

            assertThat(server.isRunning()).isFalse();
            assertNoWorkerIsLeft();
        }
        address = server.start().address();
        connect().get("/up").expect("/up");
    }

    @Test
    void stopReturnsThoughTheWorkerWasShutDownFirst() throws Exception {
        serve(limits(1, 1));
        XnioWorker worker = server.undertow().getWorker();
        worker.shutdown();
        worker.awaitTermination();

        assertThat(server.stop()).isTrue();
    }

    @Test
    void aNegativeTimeoutIsRefused() {
        serve(limits(1, 1));

        assertThatThrownBy(() -> server.stop(Duration.ofSeconds(-1)))
                .hasMessage("api: timeout (PT-1S) must not be negative");
        assertThat(server.isRunning()).isTrue();
    }

    private static void assertNoWorkerIsLeft() {
        eventually(() -> {
            assertThat(threadsNamed("XNIO-api.*")).isEmpty();
            assertThat(ManagementFactory.getPlatformMBeanServer()
                            .queryNames(new ObjectName("org.xnio:worker=*,*"), null))
                    .isEmpty();
        });
    }
}
