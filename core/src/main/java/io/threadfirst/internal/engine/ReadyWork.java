package io.threadfirst.internal.engine;

import io.threadfirst.internal.admission.Scheduler;
import io.threadfirst.internal.queue.TaskChain;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.worker.WorkSource;
import org.jspecify.annotations.Nullable;

/** Gives the workers the plain tasks, and the requests that may run. */
final class ReadyWork implements WorkSource {
    private final TaskChain tasks;
    private final Scheduler scheduler;

    ReadyWork(TaskChain tasks, Scheduler scheduler) {
        this.tasks = tasks;
        this.scheduler = scheduler;
    }

    @Override
    public boolean hasWork() {
        return scheduler.hasRunnable() || !tasks.isEmpty();
    }

    @Override
    public @Nullable Runnable poll(long justRead) {
        while (scheduler.hasRunnable()) {
            Runnable next = scheduler.next(justRead);
            if (next != null || (next = tasks.poll()) != null) {
                return next;
            }
            justRead = Clock.UNREAD;
        }
        return tasks.poll();
    }
}
