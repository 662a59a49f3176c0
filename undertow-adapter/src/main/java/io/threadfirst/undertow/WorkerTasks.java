package io.threadfirst.undertow;

import io.threadfirst.ThreadFirstExecutor;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.xnio.XnioIoThread;

/**
 * The pool as an XNIO worker sees it: it never refuses, because Undertow survives a rejection only inside a handler call.
 * It is a {@link ThreadPoolExecutor} since the worker's MXBean reads no other type, and XNIO calls only what is
 * overridden here.
 */
final class WorkerTasks extends ThreadPoolExecutor {
    /**
     * Tasks from these packages run no handler, so they go beside the pool, where they take no request's place. In the
     * queue, the access log would pile up in memory, and a handler could wait for a TLS task that waits for a thread.
     */
    private static final Set<String> CHORE_PACKAGES =
            Set.of("io.undertow.protocols.ssl", "io.undertow.server.handlers.accesslog");

    private final ThreadFirstExecutor pool;
    private final ThreadFirstExecutor chores;

    WorkerTasks(ThreadFirstExecutor pool, ThreadFirstExecutor chores) {
        super(0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>());
        this.pool = pool;
        this.chores = chores;
    }

    @Override
    public void execute(Runnable task) {
        if (CHORE_PACKAGES.contains(task.getClass().getPackageName())) {
            executeChore(task);
        } else if (XnioIoThread.currentThread() != null) {
            WebSocketReads.submit(task, pool::force);
        } else {
            pool.force(task);
        }
    }

    private void executeChore(Runnable task) {
        try {
            chores.force(task);
        } catch (RejectedExecutionException workerHasEnded) {
            // An access log can outlive the worker, and one rejection would silence it for good.
            pool.force(task);
        }
    }

    @Override
    public int getCorePoolSize() {
        return pool.getCorePoolSize();
    }

    @Override
    public int getMaximumPoolSize() {
        return pool.getMaximumPoolSize();
    }

    @Override
    public int getPoolSize() {
        return pool.getPoolSize();
    }

    @Override
    public int getActiveCount() {
        return pool.getActiveCount();
    }

    @Override
    public BlockingQueue<Runnable> getQueue() {
        return pool.getQueue();
    }
}
