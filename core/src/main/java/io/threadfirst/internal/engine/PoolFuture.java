package io.threadfirst.internal.engine;

import io.threadfirst.internal.queue.TaskChain;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** A future that knows its slot, so that cancelling frees it at once. */
public class PoolFuture<T> extends FutureTask<T> {
    /** The pool that made the future. */
    public interface Owner {
        void futureCancelled(TaskChain.Slot slot);

        void futureFailed();
    }

    private final Owner owner;
    private volatile TaskChain.@Nullable Slot slot;

    public PoolFuture(Owner owner, Callable<T> callable) {
        super(callable);
        this.owner = owner;
    }

    final boolean belongsTo(Owner other) {
        return owner == other;
    }

    final void storedAt(TaskChain.Slot where) {
        slot = where;
        // It may have ended before the slot was known.
        if (isDone()) {
            release();
        }
    }

    @Override
    protected void done() {
        release();
    }

    private void release() {
        TaskChain.Slot where = slot;
        if (where != null) {
            slot = null;
            if (isCancelled()) {
                owner.futureCancelled(where);
            }
        }
    }

    @Override
    protected final void setException(Throwable failure) {
        if (!isCancelled()) {
            owner.futureFailed();
        }
        super.setException(failure);
    }
}
