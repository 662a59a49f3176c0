package io.threadfirst.jetty;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.resultOf;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.threadfirst.ShedReason;
import io.threadfirst.kit.RawHttp1;
import java.io.Closeable;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.Graceful;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.Invocable;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StopTest extends JettyFixture {
    private Server create(boolean gated, Handler handler) {
        return gated ? ThreadFirstJetty.server(pool, handler) : withoutGate(handler);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void waitingRequestsAreAnsweredEvenWithNoStopTimeout(boolean withRequestLog) throws Exception {
        server = ThreadFirstJetty.server(pool(1, 30), app());
        server.setStopTimeout(0);
        server.setRequestLog(withRequestLog ? (request, response) -> {} : null);
        start(server);
        List<RawHttp1> clients = hold(31);

        Future<Void> stopped = stopInBackground();

        for (RawHttp1 waiting : clients.subList(1, 31)) {
            waiting.expect(503);
        }
        release();
        resultOf(stopped);
    }

    @Test
    void theGateIsDrainedOnlyWhenAnAsynchronousRequestHasEnded() throws Exception {
        CompletableFuture<Callback> open = new CompletableFuture<>();
        serve(1, 1, handler((request, response, callback) -> open.complete(callback)));
        RawHttp1 client = send("/");
        resultOf(open);
        awaitIdle();

        CompletableFuture<Void> drained = ((Graceful) server.getHandler()).shutdown();

        assertThat(drained).isNotDone();
        resultOf(open).succeeded();
        resultOf(drained);
        client.expect(200);
    }

    @Test
    void aFrameworksOwnGracefulHandlerOutsideTheGateWaitsForQueuedRequests() throws Exception {
        GracefulHandler graceful = new GracefulHandler();
        server = ThreadFirstJetty.server(pool(1, 1), app());
        server.insertHandler(graceful);
        start(server);
        List<RawHttp1> clients = hold(2);

        CompletableFuture<Void> drained = graceful.shutdown();

        assertThat(graceful.getCurrentRequestCount()).isEqualTo(2);
        release();
        resultOf(drained);
        for (RawHttp1 client : clients) {
            client.expect(200);
        }
    }

    @Test
    void aFrameworkThatShutsDownOnlyTheConnectorLeavesNoRequestWaiting() throws Exception {
        serve(1, 1, app());
        List<RawHttp1> clients = hold(2);
        connector.setShutdownIdleTimeout(PATIENCE.toMillis());

        CompletableFuture<Void> closed = connector.shutdown();
        expireIdleTimeout(clients.get(1));

        clients.get(1).expect(503);
        assertThat(pool.stats().shed(ShedReason.SHUTDOWN)).isEqualTo(1);
        release();
        clients.get(0).expect(200);
        for (RawHttp1 client : clients) {
            client.close();
        }
        resultOf(closed);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void pastTheStopTimeoutOnlyThisServersHandlersAreInterrupted(boolean gated) throws Exception {
        pool(4, 0);
        CompletableFuture<InterruptedException> interrupted = new CompletableFuture<>();
        start(create(gated, handler((request, response, callback) -> {
            try {
                awaitRelease();
            } catch (InterruptedException e) {
                interrupted.complete(e);
                callback.succeeded();
            }
        })));
        Future<Boolean> bystander = pool.submit(() -> {
            awaitRelease();
            return true;
        });
        send("/");
        until(() -> held.get() == 2);
        server.setStopTimeout(50);

        assertThatThrownBy(server::stop).isInstanceOf(TimeoutException.class);

        resultOf(interrupted);
        assertThat(((QueuedThreadPool) server.getThreadPool()).getStopTimeout())
                .as("what the server passed on")
                .isEqualTo(1_000);
        release();
        assertThat(bystander.get()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHandlerCanStopItsOwnServer(boolean gated) throws Exception {
        pool(2, 0);
        CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
        start(create(gated, handler((request, response, callback) -> {
            server.stop();
            interrupted.complete(Thread.interrupted());
            callback.succeeded();
        })));
        server.setStopTimeout(0);
        ((QueuedThreadPool) server.getThreadPool()).setStopTimeout(100_000);

        send("/");

        assertThat(resultOf(interrupted)).isFalse();
    }

    @Test
    void aStoppedServerWithoutTheGateStartsAgain() throws Exception {
        pool(1, 1);
        listen(withoutGate(app()), 1);

        for (int round = 0; round < 3; round++) {
            server.start();
            try (RawHttp1 client = send("/")) {
                assertThat(client.reply().body()).matches(WORKER);
            }
            server.stop();
            until(() -> threadsNamed("api-jetty-.*").isEmpty());
        }
    }

    @Test
    void joinParksUntilTheServerHasStopped() throws Exception {
        serve(1, 1, app());
        FutureTask<Void> joined = new FutureTask<>(() -> {
            server.join();
            return null;
        });
        Thread joiner = new Thread(joined);
        joiner.start();
        until(() -> joiner.getState() == Thread.State.WAITING);

        server.stop();

        resultOf(joined);
    }

    @Test
    void jobsThatNeverStartedAreClosedAndOthersTasksStay() throws Exception {
        QueuedThreadPool threads = ThreadFirstJetty.threadPool(pool(1, 1));
        threads.setStopTimeout(20);
        threads.start();
        fillThreads();
        Future<String> foreign = pool.submit(() -> "kept");
        ClosingJob job = new ClosingJob();
        threads.execute(job);
        assertThat(pool.getQueue()).anyMatch(task -> Invocable.getInvocationType(task) == job.getInvocationType());

        threads.stop();

        assertThat(job.closed).hasValue(1);
        assertThat(pool.getQueue()).hasSize(1);
        assertThatThrownBy(() -> threads.execute(job)).isInstanceOf(RejectedExecutionException.class);
        assertThat(threads.tryExecute(job)).isFalse();
        release();
        assertThat(foreign.get()).isEqualTo("kept");
        assertThat(job.ran).hasValue(0);
    }

    @Test
    void queuedJobsGetToRunWithinTheStopTimeout() throws Exception {
        QueuedThreadPool threads = ThreadFirstJetty.threadPool(pool(1, 0));
        threads.setStopTimeout(100_000);
        threads.start();
        fillThreads();
        ClosingJob job = new ClosingJob();
        threads.execute(job);
        Thread stopper = new Thread(() -> LifeCycle.stop(threads));
        stopper.start();
        until(() -> stopper.getState() == Thread.State.TIMED_WAITING);

        release();
        stopper.join();

        assertThat(job.ran).hasValue(1);
        assertThat(job.closed).hasValue(0);
    }

    @Test
    void aJobThatIsStillQueuedAtTheInterruptIsClosedAndNotRun() throws Exception {
        QueuedThreadPool threads = ThreadFirstJetty.threadPool(pool(1, 0));
        threads.setStopTimeout(400);
        threads.start();
        threads.execute(() -> assertThatThrownBy(this::awaitRelease).isInstanceOf(InterruptedException.class));
        until(() -> held.get() == 1);
        ClosingJob job = new ClosingJob();
        threads.execute(job);

        threads.stop();

        until(() -> job.closed.get() + job.ran.get() > 0);
        assertThat(job.ran).hasValue(0);
    }

    private static final class ClosingJob implements Invocable.Task, Closeable {
        final AtomicInteger ran = new AtomicInteger();
        final AtomicInteger closed = new AtomicInteger();

        @Override
        public void run() {
            ran.incrementAndGet();
        }

        @Override
        public void close() {
            closed.incrementAndGet();
        }

        @Override
        public InvocationType getInvocationType() {
            return InvocationType.EITHER;
        }
    }
}
