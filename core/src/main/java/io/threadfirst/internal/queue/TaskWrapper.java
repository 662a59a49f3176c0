package io.threadfirst.internal.queue;

import io.threadfirst.internal.observe.Sampler;
import io.threadfirst.internal.settings.Check;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Prepares work for storing: it takes the time stamp, and applies the user's decorator. */
public final class TaskWrapper {
    private final Check check;
    private final Sampler sampler;
    private final @Nullable UnaryOperator<Runnable> decorator;

    public TaskWrapper(Check check, Sampler sampler, @Nullable UnaryOperator<Runnable> decorator) {
        this.check = check;
        this.sampler = sampler;
        this.decorator = decorator;
    }

    /** Returns what to store for a task. It comes before admission, so that a throwing decorator changes no count. */
    public Runnable wrap(Runnable task, boolean forced) {
        Objects.requireNonNull(task, "task");
        long stamp = sampler.stampIfSampled();
        if (decorator != null || forced) {
            return new DecoratedOrForced(task, stamp, decorate(task), forced);
        }
        return stamp == Sampler.UNSAMPLED ? task : new WrappedTask(task, stamp);
    }

    /** Returns a stamp that has the time whether or not it is a sample. */
    public long stamp() {
        return sampler.stamp();
    }

    public boolean decorates() {
        return decorator != null;
    }

    public Runnable decorate(Runnable task) {
        return decorator == null ? task : check.notNull("the task decorator's result", decorator.apply(task));
    }

    private static final class DecoratedOrForced extends WrappedTask {
        private final Runnable body;
        private final boolean forced;

        DecoratedOrForced(Runnable task, long stamp, Runnable body, boolean forced) {
            super(task, stamp);
            this.body = body;
            this.forced = forced;
        }

        @Override
        public void run() {
            body.run();
        }

        @Override
        public boolean isForced() {
            return forced;
        }
    }
}
