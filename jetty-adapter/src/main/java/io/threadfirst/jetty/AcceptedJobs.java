package io.threadfirst.jetty;

import io.threadfirst.BusyThreads;
import io.threadfirst.ThreadFirstExecutor;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.util.IO;
import org.eclipse.jetty.util.thread.Invocable;

/** The jobs that Jetty has handed over between one start and its stop, on whichever executor they run. */
final class AcceptedJobs {
    final BusyThreads<Runnable> busy = new BusyThreads<>();

    private final AtomicInteger unstarted = new AtomicInteger();
    private volatile boolean stopping;
    private volatile boolean abandoned;

    void force(ThreadFirstExecutor executor, Runnable task) {
        Job job = new Job(task);
        try {
            if (stopping) {
                throw new RejectedExecutionException(executor.getName() + ": the server's thread pool is stopped");
            }
            executor.force(job);
        } catch (RuntimeException | Error refused) {
            job.claim();
            throw refused;
        }
    }

    boolean tryExecute(ThreadFirstExecutor executor, Runnable task) {
        Job job = new Job(task);
        if (!stopping && executor.tryExecute(job)) {
            return true;
        }
        job.claim();
        return false;
    }

    /** Refuses new jobs, lets the accepted ones end, and closes those that have not started by the interrupt. */
    void stop(String owner, long timeoutMillis, List<ThreadFirstExecutor> executors) {
        stopping = true;
        TimedStop.stop(owner, busy, timeoutMillis, () -> !abandoned && unstarted.get() > 0, () -> abandoned = true);
        List<Job> leftovers = new ArrayList<>();
        for (ThreadFirstExecutor executor : executors) {
            executor.getQueue().removeIf(task -> task instanceof Job job && job.belongsTo(this) && leftovers.add(job));
        }
        leftovers.forEach(Job::close);
    }

    /** Whoever takes this out of the pool, as {@code shutdownNow} does, can still close it and ask whether it blocks. */
    private final class Job implements Runnable, Invocable, Closeable {
        private final Runnable task;
        private final AtomicBoolean claimed = new AtomicBoolean();

        /** Counted before {@code stopping} is read, so that a stop either waits for this job or refuses it. */
        Job(Runnable task) {
            this.task = task;
            unstarted.incrementAndGet();
        }

        boolean belongsTo(AcceptedJobs jobs) {
            return jobs == AcceptedJobs.this;
        }

        boolean claim() {
            boolean first = claimed.compareAndSet(false, true);
            if (first) {
                unstarted.decrementAndGet();
            }
            return first;
        }

        @Override
        public void run() {
            busy.enter(this);
            try {
                if (abandoned) {
                    close();
                } else if (claim()) {
                    task.run();
                }
            } finally {
                busy.exit();
            }
        }

        @Override
        public void close() {
            if (claim() && task instanceof Closeable closeable) {
                IO.close(closeable);
            }
        }

        @Override
        public InvocationType getInvocationType() {
            return Invocable.getInvocationType(task);
        }

        @Override
        public String toString() {
            return task.toString();
        }
    }
}
