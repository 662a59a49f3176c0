package io.threadfirst.grpc;

import static io.grpc.Status.Code.DEADLINE_EXCEEDED;
import static io.grpc.Status.Code.INTERNAL;
import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.UNAVAILABLE;
import static io.grpc.Status.Code.UNKNOWN;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.nextOf;
import static io.threadfirst.waiting.Eventually.resultOf;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.CallOptions;
import io.grpc.ForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import io.threadfirst.RouteStats;
import io.threadfirst.ShedReason;
import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What happens to a call, on each transport. */
@ParameterizedClass
@EnumSource(Transport.class)
class CallsTest extends GrpcFixture {
    @Parameter
    Transport transport;

    private final HealthStatusManager health = new HealthStatusManager();
    private final BlockingQueue<Runnable> lateStarts = new LinkedBlockingQueue<>();
    private final List<String> intercepted = new CopyOnWriteArrayList<>();
    private volatile boolean startLate;

    @BeforeEach
    void startWithSmallLimits() throws IOException {
        pool = limits(4, 2).minThreads(1).adaptive(false).build();
        start(transport.server().addService(health.getHealthService()).intercept(new Interceptor()));
    }

    @Test
    void growsThenQueuesThenShedsThenShrinks() {
        List<Replies> admitted = occupy(4);
        admitted.addAll(List.of(enqueue("queued"), enqueue("queued")));

        assertThat(call("surplus").end()).isEqualTo(UNAVAILABLE);
        assertThat(pool.stats().shed(ShedReason.QUEUE_FULL)).isOne();

        echo.backend.release(6);
        assertThat(admitted).allSatisfy(call -> {
            assertThat(call.end()).isEqualTo(OK);
            assertThat(call.messages).singleElement().asString().matches("api-\\d+");
        });
        assertThat(echo.started).hasSize(6).doesNotContain("surplus");
        pool.reconfigure(limits -> limits.keepAlive(Duration.ofMillis(10)));
        clock.advanceUntil(() -> pool.getPoolSize() == 1);
    }

    @Test
    void aCallThatWaitsTooLongIsShedBeforeAnyOfTheApplicationsCode() {
        occupy(4);
        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofMillis(50)));
        Replies late = enqueue("late");

        advanceUntilExpired(1);

        assertThat(late.end()).isEqualTo(UNAVAILABLE);
        assertThat(pool.stats().shed(ShedReason.EXPIRED)).isOne();
        assertThat(intercepted).hasSize(4);
        assertThat(echo.parsed).hasValue(4);
    }

    @Test
    void aCallWhoseDeadlinePassesFreesItsPlaceAndNeverRuns() {
        occupy(4);
        // As a bare header, so that the server alone acts on it.
        sendHeader("grpc-timeout", "50m");

        // At its own deadline, gRPC may reset the stream before the status is out.
        assertThat(call("late").end()).isIn(DEADLINE_EXCEEDED, Status.Code.CANCELLED);

        awaitCount("expired", () -> pool.stats().shed(ShedReason.EXPIRED), 1);
        assertThat(pool.stats().backlog()).isZero();
        echo.backend.release(5);
        awaitIdle();
        assertThat(echo.started).doesNotContain("late");
        assertThat(pool.stats().shed()).isOne();
    }

    @Test
    void aCancelledCallFreesItsPlaceAndNeverRuns() {
        occupy(4);
        Future<String> abandoned =
                ClientCalls.futureUnaryCall(channel.newCall(Echo.SLOW, CallOptions.DEFAULT), "abandoned");
        awaitBacklog(1);

        abandoned.cancel(true);

        awaitBacklog(0);
        assertThat(echo.started).doesNotContain("abandoned");
        assertThat(pool.stats().shed()).isZero();
    }

    @Test
    void aMethodWhoseMessageComesLateStillRunsInItsRoute() {
        StreamObserver<String> requests = openAndLeaveIdle(new Replies());

        requests.onNext("late");
        requests.onCompleted();

        until(() -> echo.started.contains("late"));
        // Its earlier turn may still be ending on another thread.
        eventually(() ->
                assertThat(pool.stats().routes()).containsExactly(new RouteStats("/" + Echo.NAME + "/Slow", 1, 0, 0)));
    }

    @Test
    void aCallWhoseMessageComesLateCanStillBeShedAndItsInterceptorsAreTold() {
        Replies replies = new Replies();
        StreamObserver<String> requests = openAndLeaveIdle(replies);
        occupy(4);
        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofMillis(1)));

        requests.onNext("late");
        requests.onCompleted();
        awaitBacklog(1);
        advanceUntilExpired(1);

        assertThat(replies.end()).isEqualTo(UNAVAILABLE);
        echo.backend.release(5);
        awaitIdle();
        eventually(() -> assertThat(intercepted)
                .filteredOn(line -> line.startsWith("cancelled"))
                .singleElement()
                .asString()
                .matches("cancelled on api-\\d+"));
        assertThat(echo.started).doesNotContain("late");
        assertThat(pool.stats().shed()).isOne();
    }

    @Test
    void aCallWithoutItsMessageGetsGrpcsOwnError() {
        Replies replies = new Replies();

        openAndLeaveIdle(replies).onCompleted();

        assertThat(replies.end()).isEqualTo(INTERNAL);
    }

    @Test
    void startedStreamsAreNeverCut() {
        Replies kept = new Replies();
        StreamObserver<String> keptRequests = chat(kept);
        StreamObserver<String> droppedRequests = chat(new Replies());
        occupy(4);
        List<Replies> queued = List.of(enqueue("queued"), enqueue("queued"));

        List<String> sent = IntStream.range(0, 100).mapToObj(String::valueOf).toList();
        sent.forEach(keptRequests::onNext);
        keptRequests.onCompleted();
        droppedRequests.onError(new IOException("the client gives up"));
        awaitBacklog(4);
        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofMillis(1)));
        advanceUntilExpired(2);
        assertThat(queued).allMatch(call -> call.end() == UNAVAILABLE);
        echo.backend.release(4);

        assertThat(kept.end()).isEqualTo(OK);
        assertThat(kept.messages.subList(1, kept.messages.size())).isEqualTo(sent);
        eventually(() -> assertThat(echo.endedChats).containsExactlyInAnyOrder("completed", "cancelled"));
    }

    @Test
    void healthChecksAnswerAndEndWhileThePoolIsFull() {
        occupy(4);
        enqueue("queued");
        enqueue("queued");
        HealthCheckRequest request = HealthCheckRequest.getDefaultInstance();

        assertThat(resultOf(HealthGrpc.newFutureStub(channel).check(request)).getStatus())
                .isEqualTo(ServingStatus.SERVING);
        Iterator<HealthCheckResponse> watch =
                HealthGrpc.newBlockingStub(channel).watch(request);
        assertThat(watch.next().getStatus()).isEqualTo(ServingStatus.SERVING);
        health.enterTerminalState();
        assertThat(watch.next().getStatus()).isEqualTo(ServingStatus.NOT_SERVING);

        eventually(() -> assertThat(intercepted).anyMatch(line -> line.startsWith("completed on api-exempt-")));
        assertThat(pool.stats().backlog()).isEqualTo(2);
        assertThat(pool.stats().shed()).isZero();
    }

    @Test
    void eachHandlerThatThrowsCountsOnce() {
        // An error ends up with the worker's handler, which the fixture would take for a fault.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {});
        for (String failure : List.of("exception", "error")) {
            assertThat(call(Echo.FAST, failure).end()).isEqualTo(UNKNOWN);
            Replies replies = new Replies();
            chat(replies).onNext(failure);
            assertThat(replies.end()).isEqualTo(UNKNOWN);
        }
        assertThat(call(Echo.FAST, "fine").end()).isEqualTo(OK);

        awaitIdle();
        assertThat(pool.stats().failed()).isEqualTo(4);
    }

    @Test
    void aGracefulStopServesWhatRunsAndWhatWaits() throws InterruptedException {
        Replies stream = new Replies();
        StreamObserver<String> requests = chat(stream);
        List<Replies> calls = occupy(4);
        calls.addAll(List.of(enqueue("queued"), enqueue("queued"), stream));

        server.shutdown();
        requests.onCompleted();
        echo.backend.release(6);
        server.awaitTermination();
        pool.close();

        assertThat(calls).extracting(Replies::end).containsOnly(OK);
        eventually(() -> assertThat(intercepted)
                .filteredOn(line -> line.startsWith("completed"))
                .hasSize(7));
        assertThat(pool.stats().shed()).isZero();
        eventually(() -> assertThat(threadsNamed("api-(exempt-)?\\d+")).isEmpty());
    }

    @Test
    void aClosedPoolShedsNewCallsAndLetsAStreamEnd() {
        Replies stream = new Replies();
        StreamObserver<String> requests = chat(stream);
        pool.close();

        requests.onCompleted();

        assertThat(stream.end()).isEqualTo(OK);
        assertThat(call("late").end()).isEqualTo(UNAVAILABLE);
    }

    @Test
    void anInterceptorMayStartTheCallLaterFromAnotherThread() {
        startLate = true;
        echo.backend.release();
        Replies replies = call("first");
        Runnable start = nextOf(lateStarts);
        until(() -> echo.parsed.get() == 1 && pool.getSubmittedCount() == 0);

        start.run();

        assertThat(replies.end()).isEqualTo(OK);
        assertThat(echo.started).containsExactly("first");
    }

    @Test
    void everyCallOfAFloodEitherRunsOrIsShed() {
        echo.backend.release(2_000);
        List<Status.Code> ends = IntStream.range(0, 2_000).mapToObj(i -> call("flood")).toList().stream()
                .map(Replies::end)
                .toList();

        assertThat(ends).isSubsetOf(OK, UNAVAILABLE);
        assertThat(ends).filteredOn(OK::equals).hasSameSizeAs(echo.started);
        assertThat(pool.stats().shed()).isEqualTo(2_000 - echo.started.size());
    }

    private StreamObserver<String> openAndLeaveIdle(Replies replies) {
        StreamObserver<String> requests = open(Echo.SLOW, CallOptions.DEFAULT, replies);
        until(() -> intercepted.size() == 1 && pool.getSubmittedCount() == 0);
        return requests;
    }

    /** It can wait for something, as a check of credentials might, and then drops whatever comes before it is ready. */
    private final class Interceptor implements ServerInterceptor {
        @Override
        public <Q, R> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
            note("started");
            return new ForwardingServerCallListener<>() {
                private ServerCall.Listener<Q> started = new ServerCall.Listener<>() {};

                {
                    if (startLate) {
                        lateStarts.add(this::start);
                    } else {
                        start();
                    }
                }

                private synchronized void start() {
                    started = next.startCall(call, headers);
                }

                @Override
                protected synchronized ServerCall.Listener<Q> delegate() {
                    return started;
                }

                @Override
                public void onCancel() {
                    note("cancelled");
                    super.onCancel();
                }

                @Override
                public void onComplete() {
                    note("completed");
                    super.onComplete();
                }
            };
        }

        private void note(String event) {
            intercepted.add(event + " on " + Thread.currentThread().getName());
        }
    }
}
