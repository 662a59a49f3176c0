package io.threadfirst.jetty;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.nextOf;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.GateOptions;
import io.threadfirst.ShedReason;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.TextSocket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.SelectableChannelEndPoint;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.websocket.server.WebSocketUpgradeHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading requests stays apart from application code, and neither lane makes more threads or work than it should. */
class LanesTest extends JettyFixture {
    private void create(boolean requestLog, Handler handler) {
        server = ThreadFirstJetty.server(
                pool(4, 10_000), handler, GateOptions.defaults().withExemptPaths("/health"));
        server.setRequestLog(requestLog ? (request, response) -> {} : null);
    }

    private static void unchecked(Executable step) {
        try {
            step.execute();
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    private void blockSideLane(int jobs) {
        for (int i = 0; i < jobs; i++) {
            server.getThreadPool().execute(() -> unchecked(this::awaitRelease));
        }
        awaitCount("blocked jobs", held::get, Lanes.LANE_THREADS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBlockedSideLaneShowsAndShedsWhileHealthChecksAnswer(boolean requestLog) throws Exception {
        create(requestLog, app());
        ServerConnector secure = listenSecurely();
        start(server);
        RawHttp1 keptAlive = connect();

        blockSideLane(300);

        assertThat(pool.stats().sideBusy()).isEqualTo(200);
        assertThat(pool.stats().sideBacklog()).isEqualTo(100);
        keptAlive.get("/").expect(200);
        clock.advanceMillis(1_000);
        keptAlive.get("/").expect(503);
        assertThat(pool.stats().shed(ShedReason.OVERLOAD)).isOne();
        keptAlive.get("/health").expect(200);
        assertThat(get("/health").status()).isEqualTo(200);
        assertThat(connectHttp2().get("/health").outcome()).startsWith("200");
        assertThat(exchangeSecurely(secure, head("GET", "/health"))).isEqualTo("HTTP/1.1 200");
        release();
        eventually(() -> keptAlive.get("/").expect(200));
    }

    @Test
    void keptAliveRequestsGoFromTheSelectorStraightToThePool() throws Exception {
        create(false, app());
        start(server);
        Lanes lanes = ((ThreadFirstThreadPool) server.getThreadPool()).lanesOn(pool);
        RawHttp1 client = connect();

        for (int i = 0; i < 200; i++) {
            client.get("/").expect(200);
            awaitIdle();
        }

        // A few jobs accept, select, and open the connection.
        assertThat(lanes.io.executor.getTaskCount() + lanes.side.getTaskCount()).isLessThan(50);
    }

    @Test
    void withARequestLogMessagesAndLateBodiesStillGoToTheSideLane() throws Exception {
        BlockingQueue<String> callers = new LinkedBlockingQueue<>();
        serveMessagesAndBodies(ThreadFirstJetty.threadPool(pool(4, 10)), callers);
        TextSocket socket = closeLater(new TextSocket(port(), "/ws"));
        socket.next();
        RawHttp1 upload = connect().send(head("POST", "/", "Content-Length: 1"));
        nextOf(callers);
        awaitIdle();
        awaitReadInterest();

        socket.send("hello");
        upload.send("x");

        assertThat(socket.next()).matches(SIDE_LANE);
        assertThat(nextOf(callers)).matches(SIDE_LANE);
    }

    @Test
    void aJobsDescriptionTellsTheSameAsItsPrivateField() throws Exception {
        pool(4, 10);
        BlockingQueue<List<Boolean>> verdicts = new LinkedBlockingQueue<>();
        BlockingQueue<String> callers = new LinkedBlockingQueue<>();
        QueuedThreadPool threads = new QueuedThreadPool(20, 2, 60_000, 0, null, null) {
            @Override
            public void execute(Runnable job) {
                if (job.getClass().getNestHost() == SelectableChannelEndPoint.class) {
                    verdicts.add(List.of(JobKinds.readsRequest(job), JobKinds.describesAwaitingRequest(job)));
                }
                super.execute(job);
            }
        };
        serveMessagesAndBodies(threads, callers);

        TextSocket socket = closeLater(new TextSocket(port(), "/ws"));
        socket.next();
        assertThat(nextOf(verdicts)).containsOnly(true);
        awaitReadInterest();
        socket.send("hello");
        assertThat(nextOf(verdicts)).containsOnly(false);

        RawHttp1 upload = connect().send(head("POST", "/", "Content-Length: 1"));
        assertThat(nextOf(verdicts)).containsOnly(true);
        nextOf(callers);
        until(() -> connector.getConnectedEndPoints().stream()
                .anyMatch(endPoint -> endPoint.toString().contains("handled=true")));
        awaitReadInterest();
        upload.send("x");
        assertThat(nextOf(verdicts)).containsOnly(false);
    }

    /** Bytes that come sooner are read by the thread that is still on the connection, with no job. */
    private void awaitReadInterest() {
        until(() -> connector.getConnectedEndPoints().stream().allMatch(EndPoint::isFillInterested));
    }

    /** The handler reports its thread once it waits for the body, and again when that comes. */
    private void serveMessagesAndBodies(QueuedThreadPool threads, BlockingQueue<String> callers) throws Exception {
        server = new Server(threads);
        server.setRequestLog((request, response) -> {});
        WebSocketUpgradeHandler upgrade = WebSocketUpgradeHandler.from(server);
        upgrade.getServerWebSocketContainer()
                .addMapping("/ws", (request, response, callback) -> new WebSocketTest.Reporter());
        upgrade.setHandler(handler((request, response, callback) -> {
            request.demand(() -> {
                callers.add(threadName());
                Content.Source.consumeAll(request, callback);
            });
            callers.add(threadName());
        }));
        server.setHandler(ThreadFirstJetty.gate(pool, upgrade));
        start(server);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBurstOfConnectionsMakesFewThreadsBesideThePools(boolean requestLog) throws Exception {
        create(requestLog, app());
        listen(server, 1);
        connector.setAcceptQueueSize(2_000);
        server.start();

        connector.setAccepting(false);
        List<RawHttp1> clients = new ArrayList<>();
        for (int i = 0; i < 1_500; i++) {
            clients.add(send("/"));
        }

        connector.setAccepting(true);
        for (RawHttp1 client : clients) {
            client.expect(200);
        }
        for (RawHttp1 client : clients) {
            client.close();
        }
        until(() -> connector.getConnectedEndPoints().isEmpty());

        assertThat(threadsNamed("api-jetty-.*").size()).isLessThan(60);
    }

    /** The lane tells a latch by its thread's state, and the others by the lack of progress. */
    @ParameterizedTest
    @ValueSource(strings = {"latch", "socket", "lock"})
    void customizersThatBlockDoNotHoldUpOtherRequests(String on) throws Exception {
        Lock taken = new ReentrantLock();
        ServerSocket silent = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
        http.addCustomizer((request, headers) -> {
            if (request.getHttpURI().getPath().equals("/blocked")) {
                switch (on) {
                    case "socket" -> waitUntilClosed(silent);
                    case "lock" -> waitUntilFree(taken);
                    default -> unchecked(this::awaitRelease);
                }
            }
            return request;
        });
        create(false, app());
        start(server);
        closeLater(silent);
        taken.lock();
        atEnd(taken::unlock);

        for (int i = 0; i < 60; i++) {
            send("/blocked");
        }

        clock.advanceDuring(() -> {
            awaitCount("blocked customizers", held::get, 60);
            assertThat(get("/").status()).isEqualTo(200);
        });
    }

    private void waitUntilFree(Lock taken) {
        held.incrementAndGet();
        unchecked(taken::lockInterruptibly);
        taken.unlock();
    }

    private void waitUntilClosed(ServerSocket silent) {
        try (Socket socket = new Socket(silent.getInetAddress(), silent.getLocalPort())) {
            held.incrementAndGet();
            assertThat(socket.getInputStream().read()).isNegative();
        } catch (IOException reset) {
            // The test is over.
        }
    }
}
