package io.threadfirst.internal.engine;

import io.threadfirst.ShedReason;
import io.threadfirst.internal.admission.Request;
import io.threadfirst.internal.admission.Scheduler;
import io.threadfirst.internal.queue.QueueEntry;
import io.threadfirst.internal.queue.TaskChain;
import io.threadfirst.internal.worker.Dispatcher;
import io.threadfirst.internal.worker.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The two stores seen as one queue in order of arrival. Its front may hold tasks that a free thread is about to take;
 * the backlog is what lies behind them.
 */
public final class Backlog {
    private final TaskChain tasks;
    private final Scheduler scheduler;
    private final Ledger ledger;
    private final Dispatcher dispatcher;
    private final BooleanSupplier allThreadsOccupied;

    Backlog(
            TaskChain tasks,
            Scheduler scheduler,
            Ledger ledger,
            Dispatcher dispatcher,
            BooleanSupplier allThreadsOccupied) {
        this.tasks = tasks;
        this.scheduler = scheduler;
        this.ledger = ledger;
        this.dispatcher = dispatcher;
        this.allThreadsOccupied = allThreadsOccupied;
    }

    public int size() {
        return ledger.counts().backlog();
    }

    /** Returns the task that has been in the backlog longest. */
    public @Nullable QueueEntry oldest() {
        if (size() == 0) {
            return null;
        }
        if (allThreadsOccupied.getAsBoolean()) {
            TaskChain.Slot task = tasks.first();
            Request request = scheduler.oldest();
            return request == null || precedes(task, request) ? task : request;
        }
        // Only for the moment in which threads are on their way to the front of a backlog.
        List<QueueEntry> entries = entries();
        return entries.isEmpty() ? null : entries.get(0);
    }

    public List<QueueEntry> entries() {
        List<QueueEntry> unstarted = unstarted();
        return unstarted.subList(Math.max(0, unstarted.size() - size()), unstarted.size());
    }

    /** Returns everything that is stored, also what is on its way to a thread. */
    public List<QueueEntry> unstarted() {
        List<QueueEntry> all = new ArrayList<>();
        // No more than this were stored when the walk began; without a bound, a fast submitter could keep it going.
        int tasksLeft = ledger.counts().unfinished();
        TaskChain.Slot task = tasks.first();
        for (Request request : scheduler.waiting()) {
            for (; task != null && precedes(task, request); task = task.next()) {
                all.add(task);
            }
            all.add(request);
        }
        for (; task != null && tasksLeft-- > 0; task = task.next()) {
            all.add(task);
        }
        return all;
    }

    private static boolean precedes(TaskChain.@Nullable Slot task, Request request) {
        return task != null && task.position() < request.position();
    }

    /** Removes the first unstarted task that matches. */
    public boolean removeFirst(Predicate<Runnable> match) {
        for (TaskChain.Slot task = tasks.first(); task != null; task = task.next()) {
            if (match.test(task.visible()) && remove(task)) {
                return true;
            }
        }
        return scheduler.waiting().stream().anyMatch(request -> match.test(request.visible()) && remove(request));
    }

    public boolean remove(QueueEntry entry) {
        return evict(entry, ShedReason.DROPPED);
    }

    /** Takes back work that has not started; a request is told why. */
    private boolean evict(QueueEntry entry, ShedReason reason) {
        return entry instanceof Request request
                ? scheduler.evict(request, reason)
                : dispatcher.withdraw((TaskChain.Slot) entry);
    }

    /** Removes the task that has been in the backlog longest. */
    public @Nullable Runnable poll() {
        for (QueueEntry oldest; (oldest = oldest()) != null; ) {
            if (remove(oldest)) {
                return oldest.visible();
            }
        }
        return null;
    }

    public @Nullable Runnable pollWithin(long nanos) throws InterruptedException {
        return dispatcher.awaitingBacklog().await(nanos, this::poll, null);
    }

    public void removeCancelled() {
        for (QueueEntry entry : unstarted()) {
            if (entry.visible() instanceof Future<?> future && future.isCancelled()) {
                remove(entry);
            }
        }
    }

    /** Sheds every waiting request, and hands back every unstarted task. */
    List<Runnable> drainForShutdown() {
        List<Runnable> handedBack = new ArrayList<>();
        for (QueueEntry entry : unstarted()) {
            if (evict(entry, ShedReason.SHUTDOWN) && !(entry instanceof Request)) {
                handedBack.add(entry.visible());
            }
        }
        return handedBack;
    }
}
