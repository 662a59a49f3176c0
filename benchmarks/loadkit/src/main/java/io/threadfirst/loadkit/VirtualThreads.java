package io.threadfirst.loadkit;

import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** Virtual threads, for code that is compiled for JDK 17. */
public final class VirtualThreads {
    /** Whether this JDK has them. */
    public static final boolean AVAILABLE = Runtime.version().feature() >= 21;

    private VirtualThreads() {}

    /** Returns an executor that starts one for each task. */
    public static ExecutorService perTask() {
        try {
            return (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("virtual threads need JDK 21", e);
        }
    }

    /** Each task waits for its permit on its own thread. */
    static Executor behindSemaphore() {
        Executor threads = perTask();
        Semaphore permits = new Semaphore(TestServer.THREADS);
        return task -> threads.execute(() -> {
            permits.acquireUninterruptibly();
            try {
                task.run();
            } finally {
                permits.release();
            }
        });
    }
}
