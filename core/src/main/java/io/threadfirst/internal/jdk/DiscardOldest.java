package io.threadfirst.internal.jdk;

import io.threadfirst.internal.engine.Backlog;
import io.threadfirst.internal.engine.TaskIntake;
import io.threadfirst.internal.queue.QueueEntry;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.worker.Ledger;
import io.threadfirst.internal.worker.Refusal;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the JDK's {@code DiscardOldestPolicy}. That one would drop a server's own tasks, and it calls {@code
 * execute} again for each task that it drops, which overflows the stack when there are none or very many.
 */
public final class DiscardOldest {
    private final TaskIntake intake;
    private final Backlog backlog;
    private final Ledger ledger;
    private final LiveSettings settings;

    public DiscardOldest(TaskIntake intake, Backlog backlog, Ledger ledger, LiveSettings settings) {
        this.intake = intake;
        this.backlog = backlog;
        this.ledger = ledger;
        this.settings = settings;
    }

    /** Drops the oldest unforced work until the task fits. If there is none left to drop, the task itself is. */
    public void makeRoomFor(Runnable task) {
        Supplier<@Nullable Refusal> attempt = intake.attempts(task);
        Iterator<QueueEntry> behindForced = Collections.emptyIterator();
        while (Refusal.FULL.equals(attempt.get())) {
            QueueEntry oldest = behindForced.hasNext() ? behindForced.next() : backlog.oldest();
            if (oldest != null && oldest.isForced()) {
                behindForced = backlog.entries().stream()
                        .filter(entry -> !entry.isForced())
                        .iterator();
                if (!behindForced.hasNext()) {
                    return;
                }
            } else if (oldest != null) {
                backlog.remove(oldest);
            } else if (settings.get().queueCapacity() == 0
                    || ledger.threads() > settings.get().maxThreads()) {
                // Running tasks alone fill the pool. Otherwise the backlog has just emptied, and the task may now fit.
                return;
            }
        }
    }
}
