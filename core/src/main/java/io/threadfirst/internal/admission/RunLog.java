package io.threadfirst.internal.admission;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Starts and finishes that the policy has not heard of. Workers leave them here, to spare the scheduler's lock. */
final class RunLog {
    private final AtomicReference<@Nullable Run> newest = new AtomicReference<>();

    /** Notes a start that the policy did not decide. */
    void started(Run run, long now) {
        run.began = now;
        push(run);
    }

    /** A run that is still in the log tells of its start and its finish at once. */
    void finished(Run run, long now) {
        if (!run.endUnseen(now)) {
            push(run);
        }
    }

    private void push(Run run) {
        do {
            run.earlier = newest.get();
        } while (!newest.compareAndSet(run.earlier, run));
    }

    /** Tells the policy of them, under the lock. Returns whether there were any. */
    boolean reportTo(Policy policy) {
        if (newest.get() == null) {
            return false;
        }
        for (Run next = newest.getAndSet(null); next != null; ) {
            Run run = next;
            // Unlinked first: once it is seen to be running, its worker may push it again.
            next = run.earlier;
            run.earlier = null;
            if (!run.isCounted()) {
                policy.passed(run);
                if (run.seeRunning()) {
                    continue;
                }
            }
            policy.finished(run);
        }
        return true;
    }
}
