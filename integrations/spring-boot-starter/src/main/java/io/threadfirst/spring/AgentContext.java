package io.threadfirst.spring;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Carries a tracing agent's context to another thread, with no library of the agent's. The OpenTelemetry agent knows
 * nothing of our pool, but it ties its context to whatever goes through {@link AbstractExecutorService#submit}.
 */
final class AgentContext extends AbstractExecutorService {
    private Runnable tied;

    private AgentContext(Runnable task) {
        this.tied = task;
    }

    static boolean hasAgent() {
        return ClassPath.has("io.opentelemetry.javaagent.OpenTelemetryAgent");
    }

    /** Returns the task as the agent has left it, or unchanged without one. */
    static Runnable carry(Runnable task) {
        AgentContext executor = new AgentContext(task);
        Future<?> unused = executor.submit(task);
        return executor.tied;
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Runnable task, T result) {
        tied = task;
        return super.newTaskFor(task, result);
    }

    @Override
    public void execute(Runnable neverRun) {}

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
        return List.of();
    }

    @Override
    public boolean isShutdown() {
        return false;
    }

    @Override
    public boolean isTerminated() {
        return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        return false;
    }
}
