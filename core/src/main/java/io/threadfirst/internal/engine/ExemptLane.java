package io.threadfirst.internal.engine;

import io.threadfirst.internal.admission.Scheduler;
import io.threadfirst.internal.settings.Settings;
import io.threadfirst.internal.settings.SettingsDraft;
import io.threadfirst.internal.time.SystemClock;
import io.threadfirst.internal.worker.Hooks;
import io.threadfirst.internal.worker.Termination;
import io.threadfirst.internal.worker.WakePolicy;
import io.threadfirst.internal.worker.WorkerSetup;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A small second engine for requests that pass the gate by. They are user code, so they cannot run on an I/O thread,
 * and they must answer when every worker is stuck. It is made for the first gate that needs it, and ends with its pool.
 *
 * <p>It is no case of the pool's own scheduler, because it needs threads and a queue beyond the pool's limits, and every
 * count and decision in the ledger would have to leave those out.
 */
public final class ExemptLane {
    private final EngineSetup poolSetup;
    private final ThreadFactory threads;
    private final Engine pool;
    private final Termination poolTermination;
    private final int maxThreads;
    private volatile @Nullable Engine lane;

    ExemptLane(EngineSetup poolSetup, ThreadFactory threads, Engine pool, int maxThreads) {
        this.poolSetup = poolSetup;
        this.threads = threads;
        this.pool = pool;
        this.poolTermination = pool.termination();
        this.maxThreads = maxThreads;
    }

    /** Starts the lane's first thread ahead of its need, when the process may no longer be able to. */
    public void prepare() {
        Engine engine = engine();
        if (engine != null) {
            engine.workers().prestart();
        }
    }

    /** Returns the lane's scheduler, or null if the pool closed before it had a lane. */
    public @Nullable Scheduler scheduler() {
        Engine engine = engine();
        return engine == null ? null : engine.scheduler();
    }

    private @Nullable Engine engine() {
        Engine engine = lane;
        if (engine == null) {
            // Before the pool is seen to be open, so that it cannot terminate while the lane is being made.
            poolTermination.postpone();
            try {
                engine = create();
            } finally {
                poolTermination.proceed();
            }
        }
        return engine;
    }

    private synchronized @Nullable Engine create() {
        if (lane == null && !poolTermination.isClosed()) {
            Hooks hooks = new Hooks() {
                @Override
                public void terminated() {
                    poolTermination.proceed();
                }
            };
            lane = new Engine(setup(), hooks, pool.monitor());
            poolTermination.postpone();
        }
        return lane;
    }

    private EngineSetup setup() {
        WorkerSetup pools = poolSetup.workers();
        WorkerSetup workers = new WorkerSetup(
                threads,
                pools.exitHooks(),
                pools.renewalDelayNanos(),
                WakePolicy.forThisMachine(pool.clock() instanceof SystemClock));
        SettingsDraft settings = new SettingsDraft(pool.name(), Settings.DEFAULTS);
        // A pool that keeps no thread may be counting on that to let the JVM exit.
        settings.minThreads(Math.min(1, pool.settings().get().threadFloor()));
        settings.maxThreads(maxThreads);
        settings.queueCapacity(1_000);
        settings.keepAlive(15, TimeUnit.SECONDS);
        settings.adaptive(false);
        return poolSetup.forLane(poolSetup.name() + "-exempt", settings.toSettings(false), workers);
    }

    /** Takes the lock, so that a lane being made as the pool closes is seen. */
    private synchronized @Nullable Engine existing() {
        return lane;
    }

    /** Returns the lane's scheduler if it has been made. */
    public Optional<Scheduler> schedulerIfMade() {
        return Optional.ofNullable(lane).map(Engine::scheduler);
    }

    /** Comes after the pool has closed. */
    public void shutdown(boolean now) {
        Engine engine = existing();
        if (engine != null && now) {
            engine.shutdownNow();
        } else if (engine != null) {
            engine.shutdown();
        }
    }

    public void renewThreads() {
        Engine engine = existing();
        if (engine != null) {
            engine.workers().renew();
        }
    }

    public boolean includes(Thread thread) {
        Engine engine = existing();
        return engine != null && engine.roster().includes(thread);
    }
}
