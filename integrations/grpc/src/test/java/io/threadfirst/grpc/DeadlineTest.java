package io.threadfirst.grpc;

import static io.threadfirst.waiting.Eventually.awaitCount;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.CallOptions;
import io.grpc.Deadline;
import io.grpc.Status;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.StreamObserver;
import io.threadfirst.ShedReason;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The server's clock for deadlines is the test's, so the races at a deadline go one way. */
class DeadlineTest extends GrpcFixture {
    private final AtomicLong now = new AtomicLong();
    private final Replies replies = new Replies();
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1);

    @BeforeEach
    void startWithNoFreeThread() throws IOException {
        atEnd(timer::shutdownNow);
        pool(1, 5);
        start(InProcessServerBuilder.forName(InProcessServerBuilder.generateName())
                .scheduledExecutorService(timer)
                .deadlineTicker(new Deadline.Ticker() {
                    @Override
                    public long nanoTime() {
                        return now.get();
                    }
                }));
        occupy(1);
    }

    @Test
    void aClientThatCancelsJustBeforeTheServersDeadlineCountsAsExpired() {
        StreamObserver<String> requests = callWithAnHourAndLeave(Duration.ofMillis(20));

        requests.onError(new IOException("the client's own deadline"));

        awaitBacklog(0);
        awaitCount("expired", () -> pool.stats().shed(ShedReason.EXPIRED), 1);
    }

    @Test
    void aClientThatCancelsWellBeforeItIsNotCounted() {
        StreamObserver<String> requests = callWithAnHourAndLeave(Duration.ofSeconds(5));

        requests.onError(new IOException("the client has left"));

        awaitBacklog(0);
        assertThat(pool.stats().shed()).isZero();
    }

    @Test
    void aCallExpiresOnTimeThoughGrpcsTimerIsLate() {
        timer.execute(() -> echo.backend.acquireUninterruptibly());
        sendHeader("grpc-timeout", "50m");

        Replies late = enqueue("late");
        advanceUntilExpired(1);

        assertThat(late.end()).isNotEqualTo(Status.Code.OK);

        assertThat(pool.stats().shed(ShedReason.EXPIRED)).isOne();
    }

    @Test
    void aCallThatIsShedAtItsDeadlineIsNotInvitedToRetry() {
        callWithAnHourAndLeave(Duration.ZERO);

        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofNanos(1)));
        advanceUntilExpired(1);

        assertThat(replies.end()).isEqualTo(Status.Code.DEADLINE_EXCEEDED);
    }

    private StreamObserver<String> callWithAnHourAndLeave(Duration left) {
        sendHeader("grpc-timeout", "1H");
        StreamObserver<String> requests = open(Echo.SLOW, CallOptions.DEFAULT, replies);
        awaitBacklog(1);
        now.set(HOURS.toNanos(1) - left.toNanos());
        return requests;
    }
}
