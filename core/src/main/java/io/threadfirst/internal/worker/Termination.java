package io.threadfirst.internal.worker;

import io.threadfirst.internal.observe.Log;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Running, then closed, then terminated.
 *
 * <p>Closing is a bit in the {@link Ledger}, so a task is either admitted before it or refused. Workers leave only when
 * the ledger shows that they are not needed, so a task that was admitted but stored after {@code shutdownNow} emptied
 * the stores still finds one, and runs interrupted.
 */
public final class Termination {
    private final Ledger ledger;
    private final Roster roster;
    private final Log log;
    private final Runnable cleanUp;
    private final Hooks hooks;

    private final AtomicInteger postponements = new AtomicInteger();
    private final AtomicBoolean terminating = new AtomicBoolean();
    private final CountDownLatch terminated = new CountDownLatch(1);
    private volatile boolean stopping;
    private volatile @Nullable Thread inTerminatedHook;

    /** At the end, {@code cleanUp} runs, and then the terminated hook. */
    public Termination(Ledger ledger, Roster roster, Log log, Runnable cleanUp, Hooks hooks) {
        this.ledger = ledger;
        this.roster = roster;
        this.log = log;
        this.cleanUp = cleanUp;
        this.hooks = hooks;
    }

    /** Refuses all further work. With {@code now}, whatever still starts runs interrupted. */
    public void close(boolean now) {
        if (now) {
            stopping = true;
        }
        ledger.close();
    }

    /** Keeps the pool from terminating until {@link #proceed}, unless it has closed already. */
    public void postpone() {
        postponements.incrementAndGet();
    }

    public boolean isClosed() {
        return ledger.isClosed();
    }

    public void proceed() {
        postponements.decrementAndGet();
        tryTerminate();
    }

    /** Called after every change that could be the last. */
    public void tryTerminate() {
        if (ledger.isClosed()
                && ledger.isDrained()
                && roster.present() == 0
                && postponements.get() == 0
                && terminating.compareAndSet(false, true)) {
            terminate();
        }
    }

    private void terminate() {
        inTerminatedHook = Thread.currentThread();
        try {
            try {
                cleanUp.run();
            } finally {
                hooks.terminated();
            }
        } catch (Throwable failure) {
            // The caller may be a cancel, a shed or a failed start, none of which this concerns.
            log.error("the terminated hook failed", failure);
        } finally {
            inTerminatedHook = null;
            terminated.countDown();
        }
    }

    public boolean isInTerminatedHook() {
        return Thread.currentThread().equals(inTerminatedHook);
    }

    boolean isStopping() {
        return stopping;
    }

    public boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    public boolean await(long timeout, TimeUnit unit) throws InterruptedException {
        return isTerminated() || terminated.await(timeout, unit);
    }
}
