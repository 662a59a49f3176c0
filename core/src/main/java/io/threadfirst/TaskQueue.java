package io.threadfirst;

import io.threadfirst.internal.engine.Backlog;
import io.threadfirst.internal.engine.Engine;
import io.threadfirst.internal.engine.EngineSetup;
import io.threadfirst.internal.engine.TaskIntake;
import io.threadfirst.internal.queue.QueueEntry;
import io.threadfirst.internal.queue.Waiters;
import io.threadfirst.internal.settings.Check;
import io.threadfirst.internal.settings.Settings;
import io.threadfirst.internal.worker.Hooks;
import io.threadfirst.internal.worker.Refusal;
import io.threadfirst.internal.worker.WakePolicy;
import io.threadfirst.internal.worker.WorkerSetup;
import java.util.AbstractQueue;
import java.util.Collection;
import java.util.Iterator;
import java.util.Objects;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A pool's backlog: the tasks that are waiting because no thread is free. A task on its way to a thread is not in it.
 *
 * <p>Whatever is done through this queue keeps the pool's counts true. Adding a task is {@code execute} without the
 * rejection policy, so it goes to a thread if one can be had. Removing a task hands it back. A request shows as a
 * stand-in that does nothing when run, and removing that sheds the request. Iterators work on a snapshot.
 *
 * <p>Until it is given to an executor, it is an ordinary bounded FIFO queue. It serves one executor only, and
 * no thread may be blocked in it when that executor is constructed.
 */
public final class TaskQueue extends AbstractQueue<Runnable> implements BlockingQueue<Runnable> {
    private static final String UNBOUND = "TaskQueue";

    private volatile Engine engine;

    /** Creates a queue without a bound. */
    public TaskQueue() {
        this(Integer.MAX_VALUE);
    }

    /**
     * Creates a bounded queue.
     *
     * @param capacity how many tasks may wait; 0 means that a task gets a thread at once or is refused
     */
    public TaskQueue(int capacity) {
        this(threadless(new Check(UNBOUND).atLeast("capacity", capacity, 0)));
    }

    TaskQueue(Engine engine) {
        this.engine = engine;
    }

    private static Engine threadless(int capacity) {
        WorkerSetup none = new WorkerSetup(work -> null, Set.of(), 0, WakePolicy.forThisMachine(false));
        return new Engine(
                new EngineSetup(UNBOUND, Settings.threadless(capacity), EngineSetup::systemClock, none, null, null),
                Hooks.NONE,
                null);
    }

    int capacity() {
        return engine.settings().get().queueCapacity();
    }

    /** Makes this the queue of a pool, which takes over the tasks in it. */
    synchronized void bindTo(Engine pool) {
        Engine previous = engine;
        if (previous.settings().get().maxThreads() > 0) {
            throw new Check(pool.name()).failure("its queue already belongs to the pool " + previous.name());
        }
        engine = pool;
        for (Runnable task : previous.shutdownNow()) {
            force(task);
        }
    }

    /**
     * Adds a task even if the queue is full. The same as {@link ThreadFirstExecutor#force}.
     *
     * @return true, as Tomcat's method does
     * @throws RejectedExecutionException if the pool is shut down, or has no thread and cannot start one
     */
    public boolean force(Runnable task) {
        engine.intake().force(task);
        return true;
    }

    @Override
    public boolean offer(Runnable task) {
        return engine.intake().submit(task, TaskIntake.Way.IF_ROOM) == null;
    }

    /** Waits for room. Returns false at once if the pool is shut down. */
    @Override
    public boolean offer(Runnable task, long timeout, TimeUnit unit) throws InterruptedException {
        return engine.intake().submitWithin(task, unit.toNanos(timeout)) == null;
    }

    /**
     * Waits for room.
     *
     * @throws RejectedExecutionException if the pool is shut down, or has no thread and cannot start one
     */
    @Override
    public void put(Runnable task) throws InterruptedException {
        putWithin(task, Waiters.FOREVER);
    }

    void putWithin(Runnable task, long nanos) throws InterruptedException {
        Refusal refusal = engine.intake().submitWithin(task, nanos);
        if (refusal != null) {
            throw refusal.toException(engine.monitor());
        }
    }

    @Override
    public @Nullable Runnable poll() {
        return engine.backlog().poll();
    }

    @Override
    public @Nullable Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
        return engine.backlog().pollWithin(unit.toNanos(timeout));
    }

    @Override
    public Runnable take() throws InterruptedException {
        return Objects.requireNonNull(engine.backlog().pollWithin(Waiters.FOREVER));
    }

    @Override
    public @Nullable Runnable peek() {
        QueueEntry oldest = engine.backlog().oldest();
        return oldest == null ? null : oldest.visible();
    }

    /** Removes a task that has not started, even one that is on its way to a thread. */
    @Override
    public boolean remove(@Nullable Object task) {
        return task != null && engine.backlog().removeFirst(task::equals);
    }

    @Override
    public int size() {
        return engine.backlog().size();
    }

    @Override
    public int remainingCapacity() {
        return Math.max(0, capacity() - size());
    }

    @Override
    public int drainTo(Collection<? super Runnable> target) {
        return drainTo(target, Integer.MAX_VALUE);
    }

    @Override
    public int drainTo(Collection<? super Runnable> target, int maxElements) {
        if (Objects.requireNonNull(target, "target") == this) {
            throw new Check(engine.name()).failure("a queue cannot be drained into itself");
        }
        int drained = 0;
        for (Runnable task; drained < maxElements && (task = poll()) != null; drained++) {
            target.add(task);
        }
        return drained;
    }

    @Override
    public Iterator<Runnable> iterator() {
        Backlog backlog = engine.backlog();
        Iterator<QueueEntry> entries = backlog.entries().iterator();
        return new Iterator<>() {
            private @Nullable QueueEntry last;

            @Override
            public boolean hasNext() {
                return entries.hasNext();
            }

            @Override
            public Runnable next() {
                last = entries.next();
                return last.visible();
            }

            @Override
            public void remove() {
                if (last == null) {
                    throw new IllegalStateException("remove() needs a next() before it");
                }
                backlog.remove(last);
                last = null;
            }
        };
    }

    @Override
    public Spliterator<Runnable> spliterator() {
        return Spliterators.spliterator(this, Spliterator.ORDERED | Spliterator.NONNULL | Spliterator.CONCURRENT);
    }
}
