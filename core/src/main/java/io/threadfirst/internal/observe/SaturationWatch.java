package io.threadfirst.internal.observe;

import static java.util.stream.Collectors.joining;

import io.threadfirst.RouteStats;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.time.Alarm;
import io.threadfirst.internal.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Warns of a pool that was pressed for a thread, and then had none to give at two checks in a row. */
final class SaturationWatch {
    private static final long CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long WARNING_INTERVAL = TimeUnit.MINUTES.toNanos(1);
    private static final int MAX_ROUTES = 3;

    private final String pool;
    private final Clock clock;
    private final Log log;
    private final LiveSettings settings;
    private final Supplier<Counts> counts;
    private final Supplier<Traffic> traffic;
    private final Supplier<List<Thread>> threads;
    private final Alarm alarm;
    /** A queue that belongs to no pool has none, and is never saturated. */
    private final boolean hasThreads;

    // Used on the timer only.
    private int saturatedChecks;
    private long lastWarning;

    SaturationWatch(
            String pool,
            Clock clock,
            Log log,
            LiveSettings settings,
            Supplier<Counts> counts,
            Supplier<Traffic> traffic,
            Supplier<List<Thread>> threads) {
        this.pool = pool;
        this.clock = clock;
        this.log = log;
        this.settings = settings;
        this.counts = counts;
        this.traffic = traffic;
        this.threads = threads;
        this.alarm = new Alarm(clock, log, this::check);
        this.hasThreads = settings.get().maxThreads() > 0;
        this.lastWarning = clock.nanoTime() - WARNING_INTERVAL;
    }

    void pressed() {
        if (hasThreads) {
            alarm.ringIn(CHECK_INTERVAL);
        }
    }

    private void check() {
        Counts seen = counts.get();
        Traffic requests = traffic.get();
        if (seen.busy() + requests.kept() < settings.get().maxThreads()) {
            saturatedChecks = 0;
            return;
        }
        alarm.ringIn(CHECK_INTERVAL);
        // A burst of tiny tasks makes every thread count as busy, though the first one to wake runs them all.
        List<Thread> working =
                threads.get().stream().filter(thread -> !isIdle(thread)).toList();
        if (working.size() * 2 <= seen.busy()) {
            saturatedChecks = 0;
            return;
        }
        if (++saturatedChecks == 2) {
            PoolEvents.saturated(pool, seen.threads(), seen.backlog());
        }
        long now = clock.nanoTime();
        if (saturatedChecks >= 2 && now - lastWarning >= WARNING_INTERVAL && log.warns()) {
            lastWarning = now;
            log.warn(
                    "saturated (" + seen.describe(settings.get()) + ")" + holders(requests) + StackSummary.of(working));
        }
    }

    /** An idle worker parks on an object of the pool's own. Unlike its stack, that can be read without stopping it. */
    private static boolean isIdle(Thread worker) {
        Object blocker = LockSupport.getBlocker(worker);
        return blocker != null && blocker.getClass().getName().startsWith("io.threadfirst.internal.worker.");
    }

    private static String holders(Traffic requests) {
        String routes = requests.routes().stream()
                .filter(route -> route.running() > 0)
                .sorted(Comparator.comparingInt(RouteStats::running).reversed())
                .limit(MAX_ROUTES)
                .map(route -> route.name() + " (running " + route.running() + ", waiting " + route.waiting() + ")")
                .collect(joining(", "));
        return (routes.isEmpty() ? "" : " by " + routes)
                + (requests.kept() == 0 ? "" : "; " + requests.kept() + " kept for other routes");
    }
}
