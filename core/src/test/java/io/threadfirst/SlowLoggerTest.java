package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A logger that is stuck holds up nothing but the log. */
class SlowLoggerTest extends PoolTestBase {
    private final Factory factory = new Factory();
    private final ThreadFirstExecutor pool =
            pool(builder(0, 1, 1).maxQueueWait(Duration.ofMillis(20)).threadFactory(factory));
    private final Semaphore logger = new Semaphore(0);

    SlowLoggerTest() {
        log.slowDownWith(logger::acquireUninterruptibly);
    }

    @AfterEach
    void freeTheLogger() {
        logger.release(1_000_000);
    }

    private void assertARequestExpires() {
        Task request = quick();
        pool.admit(request);
        assertThat(request.awaitShed()).isEqualTo(ShedReason.EXPIRED);
    }

    private void admitOneWhoseShedFails() {
        pool.admit(Requests.of(() -> {}, reason -> {
            throw new IllegalStateException("no answer");
        }));
    }

    @Test
    void requestsExpireWhileTheSheddingIsBeingLogged() {
        occupy(pool, 1);
        assertARequestExpires();
        eventually(() -> assertThat(log.lines("shed 1 request")).hasSize(1));

        assertARequestExpires();
    }

    @Test
    void requestsExpireAfterAShedCallbackHasFailedOnTheTimer() {
        occupy(pool, 1);
        admitOneWhoseShedFails();
        awaitSubmitted(pool, 1);

        assertARequestExpires();
    }

    @Test
    void aSubmitterDoesNotWaitForTheLineAboutAThreadThatFailed() throws Exception {
        factory.fault = Factory.Fault.START_THROWS;

        assertThat(new Threads.Call<>(() -> pool.tryExecute(quick())).result()).isFalse();

        eventually(() -> assertThat(log.lines("could not start a thread")).hasSize(1));
    }

    @Test
    void thePoolTerminates() throws Exception {
        new RequestGate(pool, GateOptions.defaults()).recordShed(ShedReason.CONNECTION_LIMIT);
        eventually(() -> assertThat(log.lines("shed 1 request")).hasSize(1));

        new Threads.Call<>(pool::shutdownNow).result();

        awaitTermination(pool);
    }

    @Test
    void linesThatPileUpAreBoundedAndTheLossIsReported() {
        new RequestGate(pool, GateOptions.defaults()).recordShed(ShedReason.CONNECTION_LIMIT);
        eventually(() -> assertThat(log.lines("shed 1 request")).hasSize(1));
        occupy(pool, 1);
        pool.execute(quick());
        for (int i = 0; i < 10_000; i++) {
            admitOneWhoseShedFails();
        }

        freeTheLogger();

        eventually(() -> assertThat(log.lines("test: dropped 9000 log lines")).hasSize(1));
        assertThat(log.lines("a shed callback failed")).hasSize(1_000);
    }
}
