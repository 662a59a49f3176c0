package io.threadfirst.internal.observe;

import io.threadfirst.ShedReason;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.time.Clock;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where the rest of the pool reports what happens. A report only counts, or sets an alarm: log lines and stack dumps
 * come from a timer that does nothing else, so that they delay nothing.
 */
public final class Monitor {
    private static final long LAST_LINES_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final String pool;
    private final Clock clock;
    private final LiveSettings settings;
    private final Supplier<Counts> counts;
    private final Supplier<Traffic> traffic;
    private final Counters counters = new Counters();
    private final LogWriter writer;
    private final Log log;
    private final ShedLog shedLog;
    private final SaturationWatch saturation;

    /** The monitor owns {@code clock}, and closes it. */
    public Monitor(
            String pool,
            System.@Nullable Logger logger,
            Clock clock,
            LiveSettings settings,
            Supplier<Counts> counts,
            Supplier<Traffic> traffic,
            Supplier<List<Thread>> threads) {
        this.pool = pool;
        this.clock = clock;
        this.settings = settings;
        this.counts = counts;
        this.traffic = traffic;
        this.writer = new LogWriter(pool, logger, clock::execute);
        this.log = new Log(clock, writer);
        this.shedLog = new ShedLog(clock, log, counters, this::figures);
        this.saturation = new SaturationWatch(pool, clock, log, settings, counts, traffic, threads);
    }

    public String poolName() {
        return pool;
    }

    public Clock clock() {
        return clock;
    }

    public Log log() {
        return log;
    }

    public void threadStarted(int threads) {
        PoolEvents.threadStarted(pool, threads, settings.get().maxThreads());
    }

    /** Reports work that found no thread free. */
    public void queued() {
        saturation.pressed();
    }

    /** Reports a sampled task, which stands for {@code weight} tasks. */
    public void timed(long admitted, long began, long ended, int weight) {
        counters.recordTimes(admitted, began, ended, weight);
    }

    public void failed() {
        counters.countFailed();
    }

    public void rejected() {
        counters.countRejected();
        saturation.pressed();
    }

    public void shed(ShedReason reason) {
        counters.countShed(reason);
        PoolEvents.shed(pool, reason);
        shedLog.logWhenDue();
        if (reason == ShedReason.QUEUE_FULL) {
            saturation.pressed();
        }
    }

    /** Logs the sheds that no line has told of yet. */
    public void logSheds() {
        shedLog.logNow();
    }

    public long shedCount(ShedReason reason) {
        return counters.shedCount(reason);
    }

    public void clientCut() {
        counters.countClientCut();
    }

    /** Reports that a limit has begun or ended. */
    public void limitChanged(String line) {
        log.warn(line);
    }

    public void addToGauge(String name, long amount) {
        counters.addToGauge(name, amount);
    }

    /** Returns the figures that messages quote. */
    public String figures() {
        return counts.get().describe(settings.get());
    }

    public Snapshot snapshot(IntUnaryOperator peakGiven) {
        Counts now = counts.get();
        return counters.snapshot(
                pool, now, traffic.get(), settings.get(), peakGiven.applyAsInt(now.threads()), clock.nanoTime());
    }

    /** Logs the shedding that has not been logged, and gives the logger a moment to write what is pending. */
    public void close() {
        try {
            shedLog.logNow();
            writer.close(LAST_LINES_NANOS);
        } finally {
            clock.close();
        }
    }
}
