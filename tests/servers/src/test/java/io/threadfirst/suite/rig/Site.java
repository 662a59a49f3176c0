package io.threadfirst.suite.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.tomakehurst.wiremock.http.Fault;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.kit.FakeClock;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;

/**
 * The blocking application that every server runs, and a record of how it was called.
 *
 * <p>A target is {@code /route} or {@code /route/argument}. Most routes answer with their target, so that a test can
 * tell whose response it got.
 */
public final class Site {
    /** More than the socket buffers and HTTP/2 windows of both ends can hold. */
    private static final int DOWNLOAD_BYTES = 32 << 20;

    private static final byte[] DOWNLOAD = randomBytes(DOWNLOAD_BYTES);

    private final ThreadFirstExecutor pool;
    private final Backend backend;
    private final FakeClock clock;
    private final Semaphore latch = new Semaphore(0);
    private final Queue<String> started = new ConcurrentLinkedQueue<>();
    private final Queue<String> foreignThreads = new ConcurrentLinkedQueue<>();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger peak = new AtomicInteger();

    Site(ThreadFirstExecutor pool, Backend backend, FakeClock clock) {
        this.pool = pool;
        this.backend = backend;
        this.clock = clock;
    }

    /** Returns the body of a 200 response. */
    byte[] handle(String target, InputStream body) throws IOException, InterruptedException {
        if (!pool.isWorkerThread()) {
            foreignThreads.add(target + " on " + Thread.currentThread().getName());
        }
        started.add(target);
        threads.add(Thread.currentThread());
        peak.accumulateAndGet(running.incrementAndGet(), Math::max);
        try {
            return route(target, body);
        } finally {
            running.decrementAndGet();
        }
    }

    private byte[] route(String target, InputStream body) throws IOException, InterruptedException {
        String[] parts = target.split("[/?]", -1);
        switch (parts[1]) {
            case "hold" -> backend.hold();
            case "fault" -> backend.fail(Fault.valueOf(parts[2]));
            case "latch" -> latch.acquire();
            case "work" -> Thread.sleep(Long.parseLong(parts[2]));
            case "advance" -> clock.advanceMillis(Long.parseLong(parts[2]));
            case "exception" -> throw new IllegalStateException("a detail for the log only");
            case "error" -> throw new StackOverflowError("a detail for the log only");
            case "thread" -> {
                return Thread.currentThread().getName().getBytes(UTF_8);
            }
            case "upload" -> {
                return checksum(body.readAllBytes()).getBytes(UTF_8);
            }
            case "download" -> {
                return DOWNLOAD;
            }
            default -> {}
        }
        return target.getBytes(UTF_8);
    }

    /** Lets requests for {@code /latch} go on. They are {@code /hold} without the cost of a backend call. */
    public void unlatch(int requests) {
        latch.release(requests);
    }

    /** Returns the targets that have reached the handler, in order. */
    public List<String> started() {
        return List.copyOf(started);
    }

    /** Returns the threads that have run a handler. */
    public Set<Thread> threads() {
        return Set.copyOf(threads);
    }

    public int running() {
        return running.get();
    }

    /** Returns the most handlers that have run at once. */
    public int peak() {
        return peak.get();
    }

    /** Returns the calls that came on a thread that is not the pool's. */
    List<String> foreignThreads() {
        return List.copyOf(foreignThreads);
    }

    public static String downloadChecksum() {
        return checksum(DOWNLOAD);
    }

    public static String checksum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return bytes.length + " bytes, CRC " + crc.getValue();
    }

    public static byte[] randomBytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }
}
