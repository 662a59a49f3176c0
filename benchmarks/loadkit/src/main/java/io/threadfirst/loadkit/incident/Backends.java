package io.threadfirst.loadkit.incident;

import io.threadfirst.loadkit.TestServer;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Imitations of what goes wrong behind a server. */
final class Backends {
    static final int CORES = Runtime.getRuntime().availableProcessors();

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    /** The work of one request. */
    interface Job {
        void run(String path, Trouble trouble) throws InterruptedException;
    }

    private record Imitation(int slots, Job job) implements Backend {
        @Override
        public void serve(String path, Trouble trouble) throws InterruptedException {
            job.run(path, trouble);
        }
    }

    private Backends() {}

    /** Only the server's threads limit it. */
    static Backend roomy(Job job) {
        return new Imitation(TestServer.THREADS, job);
    }

    /** A job holds a connection, for which requests wait in order. */
    static Backend database(int connections, Job job) {
        Semaphore free = new Semaphore(connections, true);
        return new Imitation(connections, (path, trouble) -> {
            free.acquire();
            try {
                job.run(path, trouble);
            } finally {
                free.release();
            }
        });
    }

    /** Counts the thread's own CPU time, so a job that shares a core takes longer. */
    static Backend computing(long millis) {
        return new Imitation(CORES, (path, trouble) -> {
            long done = THREADS.getCurrentThreadCpuTime() + TimeUnit.MILLISECONDS.toNanos(millis);
            while (THREADS.getCurrentThreadCpuTime() < done) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
            }
        });
    }

    static Job taking(long millis) {
        return slowing(millis, 1);
    }

    static Job slowing(long millis, int times) {
        return (path, trouble) -> Thread.sleep(trouble.nanosLeft() > 0 ? times * millis : millis);
    }

    /** Nothing that starts during the incident ends before the incident does. */
    static Job stalling(long millis) {
        return (path, trouble) -> TimeUnit.NANOSECONDS.sleep(trouble.nanosLeft() + millis * 1_000_000);
    }

    /** Log-normal: one in a hundred takes twenty times the median. */
    static Job longTailed(long medianMillis, long longestMillis) {
        Random random = new Random(1);
        return (path, trouble) -> Thread.sleep(
                Math.min(longestMillis, Math.round((double) medianMillis * Math.exp(1.29 * random.nextGaussian()))));
    }
}
