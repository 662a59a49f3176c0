package io.threadfirst.internal.worker;

import io.threadfirst.internal.observe.Monitor;
import io.threadfirst.internal.observe.Sampler;
import io.threadfirst.internal.queue.WrappedTask;
import io.threadfirst.internal.time.Clock;
import org.jspecify.annotations.Nullable;

/** Runs one task on a worker: between the hooks, timed if it is a sample, and counted whatever it throws. */
final class TaskRunner {
    private final Hooks hooks;
    private final Clock clock;
    private final Monitor monitor;
    private final WakePolicy wakePolicy;
    private final Termination termination;
    private final Dispatcher dispatcher;

    TaskRunner(
            Hooks hooks,
            Clock clock,
            Monitor monitor,
            WakePolicy wakePolicy,
            Termination termination,
            Dispatcher dispatcher) {
        this.hooks = hooks;
        this.clock = clock;
        this.monitor = monitor;
        this.wakePolicy = wakePolicy;
        this.termination = termination;
        this.dispatcher = dispatcher;
    }

    /**
     * Runs what was stored, and leaves the thread with {@code contextClassLoader}.
     *
     * @return as {@link WrappedTask#afterCompletion}
     */
    long run(Runnable stored, @Nullable ClassLoader contextClassLoader) {
        Thread current = Thread.currentThread();
        WrappedTask wrapped = stored instanceof WrappedTask it ? it : null;
        int weight = wrapped == null ? 0 : Sampler.weight(wrapped.stamp());
        long began = weight == 0 ? 0 : clock.nanoTime();
        long finishedAt = Clock.UNREAD;
        try {
            // Cleared before the stop flag is read, so that shutdownNow's interrupt cannot be lost.
            Thread.interrupted();
            if (termination.isStopping()) {
                current.interrupt();
            }
            runBetweenHooks(current, wrapped == null ? stored : wrapped.task(), stored);
        } catch (Throwable failure) {
            report(current, failure);
        } finally {
            if (current.getContextClassLoader() != contextClassLoader) {
                current.setContextClassLoader(contextClassLoader);
            }
            if (wrapped == null) {
                dispatcher.completed();
            } else {
                finishedAt = complete(wrapped, began, weight);
            }
        }
        return finishedAt;
    }

    private void runBetweenHooks(Thread current, Runnable task, Runnable stored) {
        hooks.beforeExecute(current, task);
        Throwable thrown = null;
        try {
            stored.run();
        } catch (Throwable failure) {
            thrown = failure;
            throw failure;
        } finally {
            hooks.afterExecute(task, thrown);
        }
    }

    private long complete(WrappedTask wrapped, long began, int weight) {
        long finishedAt;
        try {
            wrapped.beforeCompletion();
            if (weight > 0) {
                long ended = clock.nanoTime();
                monitor.timed(Sampler.time(wrapped.stamp()), began, ended, weight);
                if (wrapped.isRequest()) {
                    wakePolicy.observeRequest(ended - began);
                } else {
                    wakePolicy.observe(ended - began);
                }
            }
        } finally {
            // Recording can run out of memory.
            dispatcher.completed();
            finishedAt = wrapped.afterCompletion();
        }
        return finishedAt;
    }

    private void report(Thread current, Throwable failure) {
        monitor.failed();
        try {
            current.getUncaughtExceptionHandler().uncaughtException(current, failure);
        } catch (Throwable handlerFailure) {
            monitor.log().error("the uncaught-exception handler failed", handlerFailure);
        }
    }
}
