package io.threadfirst;

import io.threadfirst.internal.admission.Request;
import io.threadfirst.internal.client.Clients;
import io.threadfirst.internal.engine.Engine;
import io.threadfirst.internal.engine.EngineSetup;
import io.threadfirst.internal.engine.ExemptLane;
import io.threadfirst.internal.engine.ExemptLanes;
import io.threadfirst.internal.engine.PoolFuture;
import io.threadfirst.internal.engine.TaskIntake;
import io.threadfirst.internal.jdk.DiscardOldest;
import io.threadfirst.internal.jdk.FirstSuccess;
import io.threadfirst.internal.jmx.PoolBean;
import io.threadfirst.internal.observe.Counts;
import io.threadfirst.internal.route.LearnedRoutes;
import io.threadfirst.internal.settings.Check;
import io.threadfirst.internal.settings.SettingsDraft;
import io.threadfirst.internal.time.PoolClocks;
import io.threadfirst.internal.worker.Hooks;
import io.threadfirst.internal.worker.Refusal;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A thread pool that gives each task an idle thread, else a new thread, else a place in the queue, else rejects it.
 * That is one atomic decision: exactly {@code maxThreads + queueCapacity} unfinished tasks fit, and none waits while a
 * thread is idle or could be added.
 *
 * <pre>{@code
 * ThreadFirstExecutor pool = ThreadFirstExecutor.builder("api").maxThreads(200).build();
 * }</pre>
 *
 * <p>There are three ways in:
 *
 * <ul>
 *   <li>{@link #execute} and {@code submit}, for application tasks: when the pool is full, the rejection policy decides.
 *   <li>{@link #force}, for work that must not be refused: it is queued past the capacity.
 *   <li>{@link #admit}, for requests: they are shed when they do not fit or have waited for {@code maxQueueWait}.
 * </ul>
 *
 * <p>This is a {@link ThreadPoolExecutor} by type and, apart from the order above, by contract, but it runs its own
 * workers. A thread is busy until its task has returned, which is a moment after that task's future completes. So with
 * no queue, a task submitted straight after {@code get()} can still find the pool full.
 *
 * <p>It also differs from the JDK's pool in these details:
 *
 * <ul>
 *   <li>A thread survives whatever its task or a task hook throws, and passes that to its uncaught-exception handler.
 *       What {@link #terminated} throws is logged. After an error between tasks, such as a full heap, a thread ends
 *       only if the pool can spare it.
 *   <li>If the thread factory returns null or a thread cannot be started, the task waits for a live thread while growth
 *       is tried again every 100 ms. If the pool has no thread at all, the task is rejected with the cause.
 *   <li>{@link #getPoolSize} and {@link #getActiveCount} include a thread that is starting or waking for a task.
 *   <li>A cancelled future from {@code submit} leaves the queue at once, and does not count as completed.
 *   <li>{@link #invokeAny} does not call {@link #newTaskFor}, so that the losers free their places.
 *   <li>The rejection policy is called once for each refused task. {@code DiscardOldestPolicy} drops the oldest tasks,
 *       and sheds the oldest requests, until the new task fits. It passes over forced tasks, and drops the new task if
 *       there is nothing else to drop.
 * </ul>
 */
public class ThreadFirstExecutor extends ThreadPoolExecutor implements AutoCloseable {
    private static final AtomicInteger UNNAMED = new AtomicInteger();

    static {
        PoolClocks.setAccessor(pool -> ((ThreadFirstExecutor) pool).engine.clock());
    }

    final Engine engine;
    final ExemptLanes exemptLanes;
    final Clients clients;
    final LearnedRoutes learnedRoutes;
    private final EngineSetup setup;
    private final TaskIntake intake;
    private final TaskQueue queue;
    private final @Nullable PoolBean bean;
    private volatile RejectedExecutionHandler rejectionPolicy;

    /**
     * Starts building a pool.
     *
     * @param name names the pool's threads, metrics, log lines and errors
     */
    public static PoolBuilder builder(String name) {
        return new PoolBuilder(name);
    }

    /** Creates a pool named {@code threadfirst-N}, from the arguments that Tomcat's executor takes. */
    public ThreadFirstExecutor(int minThreads, int maxThreads, long keepAlive, TimeUnit unit, TaskQueue queue) {
        this(unnamed(minThreads, maxThreads, keepAlive, unit), queue);
    }

    /** As the five-argument constructor, with a thread factory. */
    public ThreadFirstExecutor(
            int minThreads, int maxThreads, long keepAlive, TimeUnit unit, TaskQueue queue, ThreadFactory factory) {
        this(unnamed(minThreads, maxThreads, keepAlive, unit).threadFactory(factory), queue);
    }

    /** As the five-argument constructor, with a rejection policy. */
    public ThreadFirstExecutor(
            int minThreads,
            int maxThreads,
            long keepAlive,
            TimeUnit unit,
            TaskQueue queue,
            RejectedExecutionHandler policy) {
        this(unnamed(minThreads, maxThreads, keepAlive, unit).rejectionPolicy(policy), queue);
    }

    /** As the five-argument constructor, with a thread factory and a rejection policy. */
    public ThreadFirstExecutor(
            int minThreads,
            int maxThreads,
            long keepAlive,
            TimeUnit unit,
            TaskQueue queue,
            ThreadFactory factory,
            RejectedExecutionHandler policy) {
        this(
                unnamed(minThreads, maxThreads, keepAlive, unit)
                        .threadFactory(factory)
                        .rejectionPolicy(policy),
                queue);
    }

    /** Creates a pool with the builder's settings, for a subclass that overrides the hooks. */
    protected ThreadFirstExecutor(PoolBuilder builder) {
        this(builder, builder.setup(), null);
    }

    private ThreadFirstExecutor(PoolBuilder builder, TaskQueue queue) {
        this(builder, builder.capacityOf(queue).setup(), queue);
    }

    private ThreadFirstExecutor(PoolBuilder builder, EngineSetup setup, @Nullable TaskQueue given) {
        // The superclass is only the type: it never gets a task or a thread.
        super(0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>());
        this.setup = setup;
        this.rejectionPolicy = builder.rejectionPolicy;
        this.engine = new Engine(setup, new SubclassHooks(), null);
        this.intake = engine.intake();
        this.exemptLanes = new ExemptLanes(setup, builder.threads("exempt-"), engine);
        this.clients = new Clients(engine);
        this.learnedRoutes = new LearnedRoutes(engine.monitor().clock());
        this.queue = given == null ? new TaskQueue(engine) : given;
        this.bean = builder.jmx
                ? new PoolBean(
                                setup.name(),
                                this::snapshot,
                                engine.settings(),
                                this::change,
                                engine.monitor().log())
                        .register()
                : null;
        if (given != null) {
            given.bindTo(engine);
        }
    }

    private static PoolBuilder unnamed(int minThreads, int maxThreads, long keepAlive, TimeUnit unit) {
        return builder("threadfirst-" + UNNAMED.incrementAndGet())
                .minThreads(minThreads)
                .maxThreads(maxThreads)
                .keepAlive(keepAlive, unit);
    }

    boolean isDecorated() {
        return setup.decorator() != null;
    }

    @Override
    public void execute(Runnable task) {
        Refusal refusal = intake.submit(task, TaskIntake.Way.IF_ROOM);
        if (refusal != null) {
            reject(task, refusal);
        }
    }

    private void reject(Runnable task, Refusal refusal) {
        engine.monitor().rejected();
        RejectedExecutionHandler policy = rejectionPolicy;
        if (policy.getClass() == AbortPolicy.class) {
            throw refusal.toException(engine.monitor());
        }
        if (policy.getClass() != DiscardOldestPolicy.class) {
            policy.rejectedExecution(task, this);
        } else if (refusal.equals(Refusal.FULL)) {
            new DiscardOldest(intake, engine.backlog(), engine.ledger(), engine.settings()).makeRoomFor(task);
        }
    }

    /**
     * Runs a task if an idle or a new thread can take it now. It never queues and never calls the rejection policy.
     *
     * @return whether the task was accepted
     */
    public boolean tryExecute(Runnable task) {
        return intake.submit(task, TaskIntake.Way.IF_THREAD_FREE) == null;
    }

    /**
     * Accepts a task even if the queue is full. For a server's own tasks, and for work that was admitted earlier.
     *
     * @throws RejectedExecutionException if the pool is shut down, or has no thread and cannot start one
     */
    public void force(Runnable task) {
        intake.force(task);
    }

    /**
     * Offers a request. It runs, or it is shed: at once if it does not fit, or later if it cannot start within {@code
     * maxQueueWait}. Requests start in order. If their backlog keeps growing, the newest go first, and soon the surplus
     * is shed. In an {@linkplain PoolBuilder#adaptive adaptive} pool, a request may wait while fewer than {@code
     * maxThreads} run.
     *
     * @return a ticket with which to take the request back
     */
    public Ticket admit(Sheddable request) {
        return admit(request, RequestOptions.defaults());
    }

    /** As {@link #admit(Sheddable)}, for a request that has a route, a tenant or a timeout. */
    public Ticket admit(Sheddable request, RequestOptions options) {
        Request ticket = new Request(request);
        Objects.requireNonNull(options, "options").describe(ticket);
        engine.scheduler().admit(ticket);
        return ticket;
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Callable<T> callable) {
        return new PoolFuture<>(intake, callable);
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Runnable runnable, T value) {
        return new PoolFuture<>(intake, Executors.callable(runnable, value));
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
        try {
            return invokeAny(tasks, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (TimeoutException after292Years) {
            throw new AssertionError(after292Years);
        }
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return FirstSuccess.of(tasks, Math.max(0, unit.toNanos(timeout)), this, intake, engine.name());
    }

    @Override
    public boolean remove(Runnable task) {
        return queue.remove(task);
    }

    /** Removes cancelled futures. Those from this pool's {@code submit} need no purge: they leave when cancelled. */
    @Override
    public void purge() {
        engine.backlog().removeCancelled();
    }

    /**
     * Changes any of the limits together, in either direction, with effect at once.
     *
     * <pre>{@code
     * pool.reconfigure(limits -> limits.minThreads(50).maxThreads(400));
     * }</pre>
     *
     * @throws IllegalArgumentException if a value is out of range or conflicts with another; then nothing changes
     */
    public void reconfigure(Consumer<PoolLimits> change) {
        change(draft -> change.accept(new PoolLimits(draft)));
    }

    private void change(Consumer<SettingsDraft> change) {
        engine.reconfigure(change);
        clients.budget().settingsChanged();
    }

    /**
     * Replaces every current thread, one at a time and never during a task, to drop leaked thread-locals. Each starts
     * its successor, so the size holds.
     */
    public void renewThreads() {
        engine.workers().renew();
        exemptLanes.all().forEach(ExemptLane::renewThreads);
    }

    /** Has each of the pool's threads run {@code hook} just before it ends. Adding an equal hook again does nothing. */
    public void addThreadExitHook(Runnable hook) {
        setup.workers().exitHooks().add(new Check(engine.name()).notNull("hook", hook));
    }

    /** Returns whether the calling thread is one of this pool's. */
    public boolean isWorkerThread() {
        Thread current = Thread.currentThread();
        return engine.roster().includes(current) || exemptLanes.all().stream().anyMatch(lane -> lane.includes(current));
    }

    @Override
    public boolean prestartCoreThread() {
        return engine.workers().prestart();
    }

    @Override
    public int prestartAllCoreThreads() {
        int started = 0;
        while (engine.workers().prestart()) {
            started++;
        }
        return started;
    }

    /** Returns a snapshot of the pool's figures. */
    public PoolStats stats() {
        return snapshot();
    }

    private PoolStats snapshot() {
        return new PoolStats(engine.monitor().snapshot(engine.roster()::peak), clients.holdings());
    }

    /** Returns the pool's name. */
    public String getName() {
        return engine.name();
    }

    @Override
    public TaskQueue getQueue() {
        return queue;
    }

    /** Returns the number of tasks and requests that were accepted and have not finished. */
    public int getSubmittedCount() {
        return engine.ledger().counts().unfinished();
    }

    @Override
    public int getPoolSize() {
        return engine.ledger().threads();
    }

    @Override
    public int getActiveCount() {
        return engine.ledger().counts().busy();
    }

    @Override
    public int getLargestPoolSize() {
        return engine.roster().peak(engine.ledger().threads());
    }

    @Override
    public long getTaskCount() {
        Counts counts = engine.ledger().counts();
        return counts.completed() + counts.unfinished();
    }

    @Override
    public long getCompletedTaskCount() {
        return engine.ledger().completed();
    }

    @Override
    public int getCorePoolSize() {
        return engine.settings().get().minThreads();
    }

    @Override
    public void setCorePoolSize(int minThreads) {
        engine.reconfigure(draft -> draft.minThreads(minThreads));
    }

    @Override
    public int getMaximumPoolSize() {
        return engine.settings().get().maxThreads();
    }

    @Override
    public void setMaximumPoolSize(int maxThreads) {
        engine.reconfigure(draft -> draft.maxThreads(maxThreads));
    }

    @Override
    public long getKeepAliveTime(TimeUnit unit) {
        return unit.convert(engine.settings().get().keepAliveNanos(), TimeUnit.NANOSECONDS);
    }

    @Override
    public void setKeepAliveTime(long time, TimeUnit unit) {
        engine.reconfigure(draft -> draft.keepAlive(time, unit));
    }

    @Override
    public boolean allowsCoreThreadTimeOut() {
        return engine.settings().get().coreTimeout();
    }

    @Override
    public void allowCoreThreadTimeOut(boolean allow) {
        engine.reconfigure(draft -> draft.allowCoreThreadTimeOut(allow));
    }

    /** Returns how many tasks may wait. */
    public int getQueueCapacity() {
        return engine.settings().get().queueCapacity();
    }

    /** Returns how long a request may wait. */
    public Duration getMaxQueueWait() {
        return engine.settings().get().maxQueueWait();
    }

    /** Returns whether the pool learns limits from its requests, and keeps threads for routes in steady use. */
    public boolean isAdaptive() {
        return engine.settings().get().adaptive();
    }

    /** Returns whether requests start in order even under overload. */
    public boolean isStrictFifo() {
        return engine.settings().get().strictFifo();
    }

    @Override
    public ThreadFactory getThreadFactory() {
        return engine.workers().factory();
    }

    @Override
    public void setThreadFactory(ThreadFactory factory) {
        engine.workers().setFactory(new Check(engine.name()).notNull("threadFactory", factory));
    }

    @Override
    public RejectedExecutionHandler getRejectedExecutionHandler() {
        return rejectionPolicy;
    }

    @Override
    public void setRejectedExecutionHandler(RejectedExecutionHandler policy) {
        rejectionPolicy = new Check(engine.name()).notNull("rejectionPolicy", policy);
    }

    /** Refuses new work. What was accepted still runs, though a waiting request can still expire. */
    @Override
    public void shutdown() {
        engine.shutdown();
        exemptLanes.all().forEach(lane -> lane.shutdown(false));
    }

    /** Refuses new work, sheds the waiting requests, interrupts the workers, and returns the unstarted tasks. */
    @Override
    public List<Runnable> shutdownNow() {
        List<Runnable> unstarted = engine.shutdownNow();
        exemptLanes.all().forEach(lane -> lane.shutdown(true));
        return unstarted;
    }

    @Override
    public boolean isShutdown() {
        return engine.ledger().isClosed();
    }

    @Override
    public boolean isTerminating() {
        return isShutdown() && !isTerminated();
    }

    @Override
    public boolean isTerminated() {
        return engine.termination().isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return engine.termination().await(timeout, unit);
    }

    /**
     * Shuts down and waits for the accepted work. An interrupt turns that into {@link #shutdownNow}, and is kept. On one
     * of the pool's own threads, or in {@link #terminated}, it does not wait, since it would wait for itself.
     */
    @Override
    public void close() {
        shutdown();
        boolean interrupted = false;
        while (!isTerminated() && !isWorkerThread() && !engine.termination().isInTerminatedHook()) {
            try {
                awaitTermination(1, TimeUnit.DAYS);
            } catch (InterruptedException e) {
                interrupted = true;
                shutdownNow();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public String toString() {
        String state = isTerminated() ? "terminated" : isShutdown() ? "shutting down" : "running";
        return "ThreadFirstExecutor[" + engine.name() + ", " + state + ", "
                + engine.monitor().figures() + "]";
    }

    private final class SubclassHooks implements Hooks {
        @Override
        public void beforeExecute(Thread thread, Runnable task) {
            ThreadFirstExecutor.this.beforeExecute(thread, task);
        }

        @Override
        public void afterExecute(Runnable task, @Nullable Throwable thrown) {
            ThreadFirstExecutor.this.afterExecute(task, thrown);
        }

        @Override
        public void terminated() {
            if (bean != null) {
                bean.unregister();
            }
            ThreadFirstExecutor.this.terminated();
        }
    }
}
