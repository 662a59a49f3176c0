package io.threadfirst.kit;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.inBackground;
import static io.threadfirst.waiting.Eventually.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.threadfirst.PoolBuilder;
import io.threadfirst.PoolInternals;
import io.threadfirst.ShedReason;
import io.threadfirst.ThreadFirstExecutor;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;

/**
 * The base of a test with a pool, a server on loopback and clients. A subclass adds the server. After each test
 * everything is closed, nothing may be left in the pool, and no thread may have died of an exception.
 */
public abstract class Fixture {
    /** How many calls {@link #awaitRelease} has had. */
    protected final AtomicInteger held = new AtomicInteger();

    protected final FakeClock clock = new FakeClock();

    protected ThreadFirstExecutor pool;

    private final CountDownLatch released = new CountDownLatch(1);
    private final Deque<Executable> endings = new ArrayDeque<>();
    private final Queue<Throwable> uncaught = new ConcurrentLinkedQueue<>();

    /** Returns the settings of {@link #realTimeLimits}, on {@link #clock}. */
    protected final PoolBuilder limits(int maxThreads, int queueCapacity) {
        return clock.installOn(realTimeLimits(maxThreads, queueCapacity));
    }

    /** Returns settings under which no request is shed for its wait, on the system clock. */
    protected static PoolBuilder realTimeLimits(int maxThreads, int queueCapacity) {
        return ThreadFirstExecutor.builder("api")
                .maxThreads(maxThreads)
                .queueCapacity(queueCapacity)
                .maxQueueWait(Duration.ofMinutes(5))
                // Or a queue that a test fills slowly would pass for an overload.
                .strictFifo(true);
    }

    /** Creates the test's pool. */
    protected final ThreadFirstExecutor pool(int maxThreads, int queueCapacity) {
        pool = limits(maxThreads, queueCapacity).build();
        return pool;
    }

    /** Returns the port that clients connect to. */
    protected abstract int port();

    protected final RawHttp1 connect() throws IOException {
        return closeLater(new RawHttp1(port()));
    }

    protected final RawHttp2 connectHttp2() {
        return closeLater(new RawHttp2(port()));
    }

    /** Sends a request that the pool accepts and does not finish, and returns its connection. */
    protected final RawHttp1 admit(String target) throws IOException {
        int before = pool.getSubmittedCount();
        RawHttp1 client = connect().get(target);
        awaitSubmitted(before + 1);
        return client;
    }

    /** Blocks a handler until {@link #release}, or the end of the test. */
    protected final void awaitRelease() throws InterruptedException {
        held.incrementAndGet();
        released.await();
    }

    protected final void release() {
        released.countDown();
    }

    /** Takes every thread with a plain task, until {@link #release}. */
    protected final void fillThreads() {
        for (int i = 0; i < pool.getMaximumPoolSize(); i++) {
            pool.force(() -> {
                try {
                    released.await();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            });
        }
    }

    protected final void awaitSubmitted(int tasks) {
        awaitCount("unfinished tasks", pool::getSubmittedCount, tasks);
    }

    /** A thread is busy for a moment after its client has the response. */
    protected final void awaitIdle() {
        awaitSubmitted(0);
    }

    protected final void awaitBacklog(int tasks) {
        awaitCount("backlog", () -> pool.stats().backlog(), tasks);
    }

    protected final void awaitChannelBacklog(int messages) {
        awaitCount("messages in channels", () -> pool.stats().channelBacklog(), messages);
    }

    protected final void awaitPaused(int channels) {
        awaitCount("paused channels", () -> pool.stats().pausedChannels(), channels);
    }

    /** Waits until the client timeout is running for {@code clientCount} clients. */
    protected final void awaitClientWaits(int clientCount) {
        awaitCount(
                "open client waits",
                () -> PoolInternals.getClientSilenceNanos(pool).size(),
                clientCount);
    }

    /**
     * Advances the clock until {@code clientCount} clients have timed out. It checks that no more have, and that none was
     * left to the default timeout of 30 s.
     */
    protected final void advanceUntilClientTimeouts(int clientCount) {
        LongSummaryStatistics silenceNanos = new LongSummaryStatistics();
        clock.advanceUntil(() -> {
            PoolInternals.getClientSilenceNanos(pool).forEach(silenceNanos::accept);
            return pool.stats().clientTimeouts() >= clientCount;
        });
        assertThat(silenceNanos.getMax()).as("longest silence, in ns").isLessThan(TimeUnit.SECONDS.toNanos(25));
        assertThat(pool.stats().clientTimeouts()).as("client timeouts").isEqualTo(clientCount);
    }

    /**
     * Advances the clock until {@code requestCount} queued requests have expired. It checks that no more have, and that
     * none was left to the five minutes of {@link #limits}.
     */
    protected final void advanceUntilExpired(int requestCount) {
        long startNanos = clock.nanoTime();
        clock.advanceUntil(() -> pool.stats().shed(ShedReason.EXPIRED) >= requestCount);
        assertThat(Duration.ofNanos(clock.nanoTime() - startNanos)).isLessThan(Duration.ofMinutes(4));
        assertThat(pool.stats().shed(ShedReason.EXPIRED)).as("expired requests").isEqualTo(requestCount);
    }

    /**
     * Runs one slow client for almost twice {@code clientTimeout}: three times, it is silent for 60% of that and then
     * does {@code transfer}, which the server must count as progress.
     */
    protected final void runSlowClient(Duration clientTimeout, ThrowingCallable transfer) {
        for (int round = 0; round < 3; round++) {
            awaitClientWaits(1);
            clock.advance(clientTimeout.multipliedBy(6).dividedBy(10));
            assertThatCode(transfer).doesNotThrowAnyException();
            eventually(() -> assertThat(PoolInternals.getClientSilenceNanos(pool))
                    .as("nanoseconds since the last progress")
                    .allMatch(nanos -> nanos == 0));
        }
    }

    /**
     * Runs {@code stop} while {@code uploads} are in flight. The clock advances only as their event loop runs, so no
     * client times out for lack of CPU.
     */
    protected final void stopDuring(Uploads uploads, ThrowingCallable stop) {
        Future<Void> stopped = inBackground(stop);
        clock.advanceUntil(Duration.ofMillis(2), () -> {
            uploads.awaitEventLoopIteration();
            return stopped.isDone();
        });
        resultOf(stopped);
    }

    /** Waits until the pool holds nothing, nor does any channel for it. */
    protected final void awaitEmpty() {
        awaitIdle();
        awaitChannelBacklog(0);
        awaitPaused(0);
        awaitCount("buffered bytes", () -> pool.stats().bufferedBytes(), 0);
    }

    /** Returns the names of the live threads that match a regular expression. */
    protected static List<String> threadsNamed(String pattern) {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.matches(pattern))
                .toList();
    }

    /** Adds a step to the end of the test. The latest runs first, and all run though some fail. */
    protected final void atEnd(Executable step) {
        endings.push(step);
    }

    protected final <T extends AutoCloseable> T closeLater(T resource) {
        atEnd(resource::close);
        return resource;
    }

    @BeforeEach
    final void watchThreads() {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> uncaught.add(failure));
    }

    @AfterEach
    final void end() {
        release();
        endings.addLast(this::endPool);
        endings.addLast(() -> Thread.setDefaultUncaughtExceptionHandler(null));
        Assertions.assertAll(endings);
        assertThat(uncaught).as("uncaught exceptions").isEmpty();
    }

    private void endPool() throws InterruptedException {
        if (pool != null) {
            try {
                awaitEmpty();
            } finally {
                pool.shutdownNow();
            }
            assertThat(pool.awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as("the pool ended")
                    .isTrue();
        }
    }
}
