package io.threadfirst.internal.queue;

import io.threadfirst.internal.time.Clock;

/**
 * A task with something attached. Most tasks are stored bare; one is wrapped only to be timed or decorated, or because
 * it is forced or a request.
 */
public class WrappedTask implements Runnable {
    private final Runnable task;
    private long stamp;

    protected WrappedTask(Runnable task, long stamp) {
        this.task = task;
        this.stamp = stamp;
    }

    /** Returns what the user submitted, which hooks and the queue show. */
    public final Runnable task() {
        return task;
    }

    /** Returns the sampler's stamp: when the task was admitted, and how many tasks its timings stand for. */
    public final long stamp() {
        return stamp;
    }

    /** Only before the task is stored. */
    protected final void restamp(long admitted) {
        stamp = admitted;
    }

    @Override
    public void run() {
        task.run();
    }

    public boolean isForced() {
        return false;
    }

    public boolean isRequest() {
        return false;
    }

    /** Called when the worker is done with the task, run or not, and before it counts as completed. */
    public void beforeCompletion() {}

    /**
     * Called once it counts as completed, and its worker is about to look for another.
     *
     * @return the time, if this has only just read it; otherwise {@link Clock#UNREAD}
     */
    public long afterCompletion() {
        return Clock.UNREAD;
    }
}
