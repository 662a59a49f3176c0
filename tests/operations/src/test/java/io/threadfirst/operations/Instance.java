package io.threadfirst.operations;

import static io.threadfirst.waiting.Eventually.awaitCount;

import io.threadfirst.ShedResponse;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.kit.FakeClock;
import io.threadfirst.loadkit.Flavour;
import io.threadfirst.loadkit.Work;
import io.threadfirst.operations.Listeners.Answer;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** One copy of a small service, on a pool with nothing configured. It keeps its port when it restarts. */
final class Instance {

    /** Does its work, then answers with a 503 that differs from a shed's only in its text. */
    static final String UNAVAILABLE = "/unavailable";
    /** Blocks until {@link #release}. */
    static final String HANG = "/hang";

    /** Requests that reached the handler, other than health checks. */
    final AtomicInteger started = new AtomicInteger();

    final AtomicInteger stuck = new AtomicInteger();
    final AtomicInteger failedChecks = new AtomicInteger();
    final int port = Ports.free();
    final FakeClock clock = new FakeClock();

    volatile boolean stalled;
    volatile boolean ready;
    ThreadFirstExecutor pool;

    private final Flavour flavour;

    private final CountDownLatch released = new CountDownLatch(1);
    private AutoCloseable server;

    Instance(Flavour flavour) throws IOException {
        this.flavour = flavour;
    }

    void start() throws Exception {
        ready = true;
        pool = clock.installOn(ThreadFirstExecutor.builder("api")).build();
        server = Listeners.start(flavour, port, pool, this::handle);
    }

    void stop() {
        try {
            if (!pool.isShutdown()) {
                clock.advanceSlowlyDuring(server::close);
            }
        } finally {
            pool.shutdownNow();
        }
    }

    /** Takes every thread until {@link #release}, so that requests can only wait. */
    void fillThreads() {
        for (int i = 0; i < pool.getMaximumPoolSize(); i++) {
            pool.force(this::hang);
        }
        awaitCount("stuck threads", stuck::get, pool.getMaximumPoolSize());
    }

    /** Makes the pool shed each request at once. */
    void shedEverything() {
        pool.reconfigure(limits -> limits.minThreads(1).maxThreads(1).queueCapacity(0));
        fillThreads();
    }

    void release() {
        released.countDown();
    }

    long shed() {
        return pool.stats().shed();
    }

    private Answer handle(String path, byte[] body) {
        if (path.equals(Listeners.HEALTH)) {
            boolean passes = ready;
            failedChecks.updateAndGet(count -> passes ? 0 : count + 1);
            return new Answer(passes ? 200 : 503, Map.of(), "");
        }
        started.incrementAndGet();
        if (stalled || path.equals(HANG)) {
            hang();
        } else if (path.equals(UNAVAILABLE)) {
            return new Answer(503, ShedResponse.defaults().headers(), "You were charged, but no mail is out.\n");
        }
        Work.sleepIfAsked(path);
        return new Answer(200, Map.of(), body.length + " bytes");
    }

    private void hang() {
        stuck.incrementAndGet();
        try {
            released.await();
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }
}
