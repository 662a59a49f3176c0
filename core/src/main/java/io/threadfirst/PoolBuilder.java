package io.threadfirst;

import io.threadfirst.internal.engine.EngineSetup;
import io.threadfirst.internal.settings.Check;
import io.threadfirst.internal.settings.Settings;
import io.threadfirst.internal.settings.SettingsDraft;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.worker.PoolThreads;
import io.threadfirst.internal.worker.WakePolicy;
import io.threadfirst.internal.worker.WorkerSetup;
import java.time.Duration;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link ThreadFirstExecutor}; get one from {@link ThreadFirstExecutor#builder}. A bad value fails at once,
 * and settings that conflict fail in {@link #build}, with an {@link IllegalArgumentException} that names them.
 */
public final class PoolBuilder {
    private final String name;
    private final Check check;
    private final SettingsDraft settings;
    private boolean minThreadsSet;
    private @Nullable String threadNamePrefix;
    private @Nullable Boolean daemon;
    private @Nullable Integer threadPriority;
    private @Nullable ThreadFactory threadFactory;
    private @Nullable ClassLoader contextClassLoader;
    private @Nullable UnaryOperator<Runnable> taskDecorator;
    private System.@Nullable Logger logger;
    private long renewalDelayNanos = TimeUnit.SECONDS.toNanos(1);

    // Tests replace these.
    private @Nullable Clock clock;
    private @Nullable WakePolicy wakePolicy;
    RejectedExecutionHandler rejectionPolicy = new ThreadPoolExecutor.AbortPolicy();
    boolean jmx;

    PoolBuilder(String name) {
        this.name = new Check("ThreadFirstExecutor").oneLine("name", name);
        this.check = new Check(name);
        this.settings = new SettingsDraft(name, Settings.DEFAULTS);
    }

    /** Sets how many tasks may run at once, 1 or more. The default is 200. */
    public PoolBuilder maxThreads(int maxThreads) {
        settings.maxThreads(maxThreads);
        return this;
    }

    /**
     * Sets how many threads stay when idle; they are started on demand. The default is 10, or {@link #maxThreads} if that
     * is lower.
     */
    public PoolBuilder minThreads(int minThreads) {
        settings.minThreads(minThreads);
        minThreadsSet = true;
        return this;
    }

    /** Sets how many tasks may wait once every thread is busy; 0 means hand off or refuse. The default is 10,000. */
    public PoolBuilder queueCapacity(int queueCapacity) {
        settings.queueCapacity(queueCapacity);
        return this;
    }

    PoolBuilder capacityOf(TaskQueue queue) {
        return queueCapacity(check.notNull("queue", queue).capacity());
    }

    /**
     * Sets how long a request may wait before it is shed. Keep it below the clients' timeout. Tasks from {@code
     * execute}, {@code submit} and {@code force} never expire. The default is 10 seconds. The wait must be positive,
     * and bounds a burst or a stall; a lasting overload is shed much sooner.
     */
    public PoolBuilder maxQueueWait(Duration maxQueueWait) {
        settings.maxQueueWait(maxQueueWait);
        return this;
    }

    /**
     * Sets how many bytes of waiting and running requests the pool's servers may buffer, all together. Past that,
     * reading pauses or a request is shed. The default is a quarter of the JVM's heap or direct memory, whichever is
     * less. The least is 65,536.
     *
     * <p>A request counts from its head on, for the buffers that it pins: its whole body where that is buffered, or
     * else a window of it. What a handler copies or builds does not count.
     */
    public PoolBuilder maxBufferedBytes(long maxBufferedBytes) {
        settings.maxBufferedBytes(maxBufferedBytes);
        return this;
    }

    /** Sets how long a thread above the minimum stays idle before it ends. The default is 60 seconds. */
    public PoolBuilder keepAlive(Duration keepAlive) {
        settings.keepAlive(keepAlive);
        return this;
    }

    PoolBuilder keepAlive(long time, TimeUnit unit) {
        settings.keepAlive(time, unit);
        return this;
    }

    /**
     * Makes requests start in order even under overload, where by default the newest go first. Those that are served
     * then wait for nearly the whole of {@code maxQueueWait}.
     */
    public PoolBuilder strictFifo(boolean strictFifo) {
        settings.strictFifo(strictFifo);
        return this;
    }

    /**
     * Sets whether the pool learns from its requests: it then keeps room for each route in steady use, and lets fewer run
     * while more would only wait inside something else. It is on by default. Off, exactly {@link #maxThreads} run before
     * any waits.
     */
    public PoolBuilder adaptive(boolean adaptive) {
        settings.adaptive(adaptive);
        return this;
    }

    /**
     * Sets what {@code execute} and {@code submit} do with a task that does not fit. The default throws.
     *
     * @see RejectionPolicies
     */
    public PoolBuilder rejectionPolicy(RejectedExecutionHandler rejectionPolicy) {
        this.rejectionPolicy = check.notNull("rejectionPolicy", rejectionPolicy);
        return this;
    }

    /**
     * Wraps every task and request, to carry context such as an MDC. The decorator is called on the submitting thread,
     * which may be an I/O thread, and its result is run on the worker. Hooks, the queue and rejection policies see the
     * original task.
     *
     * <p>The wrapper must run the task before it returns. If it does not, or the decorator throws, a request is shed as
     * {@link ShedReason#DROPPED}.
     */
    public PoolBuilder taskDecorator(UnaryOperator<Runnable> taskDecorator) {
        this.taskDecorator = check.notNull("taskDecorator", taskDecorator);
        return this;
    }

    /**
     * Registers a {@link PoolMXBean} as {@code io.threadfirst:type=Pool,name="<name>"} until the pool terminates.
     * {@link #build} fails if a live pool has registered that name.
     */
    public PoolBuilder jmx(boolean jmx) {
        this.jmx = jmx;
        return this;
    }

    /**
     * Sets where the pool's log lines go. The default is the platform's logger {@code io.threadfirst}, which {@code
     * java.util.logging} silences once the JVM has begun to exit.
     *
     * <p>The lines are written on a thread of their own. While 1,000 are pending, further ones are dropped and counted.
     * A pool that terminates waits up to a second for its last lines.
     */
    public PoolBuilder logger(System.Logger logger) {
        this.logger = check.notNull("logger", logger);
        return this;
    }

    /** Sets what comes before each thread's number. The default is the pool's name and a hyphen. */
    public PoolBuilder threadNamePrefix(String threadNamePrefix) {
        this.threadNamePrefix = check.oneLine("threadNamePrefix", threadNamePrefix);
        return this;
    }

    /** Makes the threads daemons. By default they are not, so that accepted work is not dropped at exit. */
    public PoolBuilder daemon(boolean daemon) {
        this.daemon = daemon;
        return this;
    }

    /** Sets the threads' priority, from 1 to 10. The default is {@link Thread#NORM_PRIORITY}. */
    public PoolBuilder threadPriority(int threadPriority) {
        this.threadPriority = check.between("threadPriority", threadPriority, Thread.MIN_PRIORITY, Thread.MAX_PRIORITY);
        return this;
    }

    /**
     * Supplies the threads, which may be virtual. It cannot be combined with {@link #threadNamePrefix}, {@link #daemon}
     * or {@link #threadPriority}, and may be called from any thread, the pool's own included.
     *
     * <p>The default factory's threads inherit neither the class loader nor the inheritable thread-locals of the thread
     * that made the pool grow.
     */
    public PoolBuilder threadFactory(ThreadFactory threadFactory) {
        this.threadFactory = check.notNull("threadFactory", threadFactory);
        return this;
    }

    /**
     * Sets the context class loader with which every task starts. The default is that of the thread that builds the
     * pool, or whatever a custom thread factory gives.
     */
    public PoolBuilder contextClassLoader(ClassLoader contextClassLoader) {
        this.contextClassLoader = check.notNull("contextClassLoader", contextClassLoader);
        return this;
    }

    /** Lets even the minimum threads end after the keep-alive, which must then be positive. It is off by default. */
    public PoolBuilder allowCoreThreadTimeOut(boolean allow) {
        settings.allowCoreThreadTimeOut(allow);
        return this;
    }

    /** Sets the pause between two replacements after {@link ThreadFirstExecutor#renewThreads}. The default is 1 s. */
    public PoolBuilder threadRenewalDelay(Duration threadRenewalDelay) {
        this.renewalDelayNanos = check.notNegative("threadRenewalDelay", threadRenewalDelay);
        return this;
    }

    PoolBuilder clock(Clock clock) {
        this.clock = clock;
        return this;
    }

    PoolBuilder wakePolicy(WakePolicy wakePolicy) {
        this.wakePolicy = wakePolicy;
        return this;
    }

    /** Builds a pool. It has no threads until it gets work. */
    public ThreadFirstExecutor build() {
        return new ThreadFirstExecutor(this);
    }

    EngineSetup setup() {
        Settings initial = settings.toSettings(!minThreadsSet);
        Clock given = clock;
        WorkerSetup workers = new WorkerSetup(
                threads(""),
                new CopyOnWriteArraySet<>(),
                renewalDelayNanos,
                wakePolicy == null ? WakePolicy.forThisMachine(given == null) : wakePolicy);
        return new EngineSetup(
                name, initial, given == null ? EngineSetup::systemClock : any -> given, workers, taskDecorator, logger);
    }

    /** Returns a factory whose threads have {@code infix} between the prefix and their number. */
    ThreadFactory threads(String infix) {
        if (threadFactory == null) {
            return PoolThreads.named(
                    (threadNamePrefix == null ? name + "-" : threadNamePrefix) + infix,
                    daemon != null && daemon,
                    threadPriority == null ? Thread.NORM_PRIORITY : threadPriority,
                    contextClassLoader == null ? Thread.currentThread().getContextClassLoader() : contextClassLoader);
        }
        refuseBesideFactory("threadNamePrefix", threadNamePrefix);
        refuseBesideFactory("daemon", daemon);
        refuseBesideFactory("threadPriority", threadPriority);
        return contextClassLoader == null ? threadFactory : PoolThreads.pinning(contextClassLoader, threadFactory);
    }

    private void refuseBesideFactory(String setting, @Nullable Object value) {
        if (value != null) {
            throw check.failure(setting, value, "cannot be combined with threadFactory, which decides it");
        }
    }
}
