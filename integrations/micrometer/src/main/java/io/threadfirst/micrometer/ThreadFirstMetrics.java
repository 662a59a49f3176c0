package io.threadfirst.micrometer;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.threadfirst.PoolStats;
import io.threadfirst.ShedReason;
import io.threadfirst.ThreadFirstExecutor;
import java.util.Locale;

/**
 * Publishes all of a pool's {@link PoolStats} as {@code threadfirst.*} meters, with the pool's name as the {@code name}
 * tag. The meters read the pool when they are published, so tasks pay nothing for them.
 *
 * <pre>{@code
 * new ThreadFirstMetrics(pool).bindTo(registry);
 * }</pre>
 *
 * <p>The {@code threadfirst.route.*} meters come and go with the pool's routes, whenever any of its meters is read.
 *
 * <p>Pools in one registry need different names or tags: Micrometer keeps the first meter of each identity.
 */
public final class ThreadFirstMetrics implements MeterBinder {
    private final ThreadFirstExecutor pool;
    private final Tags tags;

    /** Creates a binder for a pool. */
    public ThreadFirstMetrics(ThreadFirstExecutor pool) {
        this(pool, Tags.empty());
    }

    /** Creates a binder whose meters also carry {@code tags}. A {@code name} among them replaces the pool's. */
    public ThreadFirstMetrics(ThreadFirstExecutor pool, Iterable<Tag> tags) {
        this.pool = requireNonNull(pool, "pool must not be null");
        this.tags = Tags.of("name", pool.getName()).and(requireNonNull(tags, "tags must not be null"));
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        RouteMeters routes = new RouteMeters(registry, tags);
        Meters meters = new Meters(registry, pool, tags, routes::read);
        meters.gauge("threads.current", "Threads in the pool", PoolStats::threads);
        meters.gauge("threads.busy", "Threads that have a task", PoolStats::busy);
        meters.gauge("threads.idle", "Threads that have no task", PoolStats::idle);
        meters.gauge("threads.peak", "The most threads that the pool has had at once", PoolStats::peakThreads);
        meters.gauge("threads.min", "The minThreads setting", PoolStats::minThreads);
        meters.gauge("threads.max", "The maxThreads setting", PoolStats::maxThreads);
        meters.gauge("queue.size", "Tasks and requests that wait for a thread", PoolStats::backlog);
        meters.gauge("queue.capacity", "The queueCapacity setting", PoolStats::queueCapacity);
        meters.gauge("requests.limit", "The learned limit on running requests, or else maxThreads", PoolStats::limit);
        meters.gauge(
                "channels.backlog", "Messages that wait in Netty channels or gRPC streams", PoolStats::channelBacklog);
        meters.gauge("channels.paused", "Netty channels that have stopped reading", PoolStats::pausedChannels);
        meters.gauge("buffered.bytes", "Bytes held or reserved for requests", PoolStats::bufferedBytes);
        meters.gauge("buffered.max.bytes", "The maxBufferedBytes setting", PoolStats::maxBufferedBytes);
        meters.gauge("side.busy", "Continuations and messages running beside the pool", PoolStats::sideBusy);
        meters.gauge("side.backlog", "Continuations and messages waiting beside the pool", PoolStats::sideBacklog);
        meters.counter("clients.timeouts", "Requests cut off for a slow client", PoolStats::clientTimeouts);
        meters.counter("tasks.completed", "Tasks and requests that finished, failed ones too", PoolStats::completed);
        meters.counter("tasks.failed", "Tasks and requests that threw", PoolStats::failed);
        meters.counter("tasks.rejected", "Tasks that the pool did not accept", PoolStats::rejected);
        for (ShedReason reason : ShedReason.values()) {
            meters.tagged("reason", reason.name().toLowerCase(Locale.ROOT))
                    .counter("requests.shed", "Requests that never reached a handler", stats -> stats.shed(reason));
        }
        meters.timer("tasks.wait", "Time from admission to start", PoolStats::queueWait);
        meters.timer("tasks.run", "Time from start to finish", PoolStats::runTime);
        routes.read(pool);
    }
}
