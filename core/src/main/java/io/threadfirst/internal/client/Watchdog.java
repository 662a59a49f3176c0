package io.threadfirst.internal.client;

import io.threadfirst.ClientWatch;
import io.threadfirst.HeldBytes;
import io.threadfirst.internal.observe.Monitor;
import io.threadfirst.internal.settings.Check;
import io.threadfirst.internal.time.Alarm;
import io.threadfirst.internal.time.Clock;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts off clients that keep a request waiting: any that is silent for its whole timeout, and of those that are behind
 * as many as others need, the worst first. It looks only while some wait is open.
 */
public final class Watchdog {
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Monitor monitor;
    private final Clock clock;
    private final ByteBudget budget;
    private final ThreadShortfall threadShortfall;
    private final Alarm alarm;
    private final Set<Watch> waiting = ConcurrentHashMap.newKeySet();

    private record Laggard(Watch watch, long debt) {}

    Watchdog(Monitor monitor, Clock clock, ByteBudget budget, ThreadShortfall threadShortfall) {
        this.monitor = monitor;
        this.clock = clock;
        this.budget = budget;
        this.threadShortfall = threadShortfall;
        this.alarm = new Alarm(clock, monitor.log(), this::look);
    }

    public ClientWatch watch(
            long timeoutNanos, boolean holdsThread, @Nullable HeldBytes held, Consumer<SocketTimeoutException> cut) {
        return new Watch(new ClientPace(timeoutNanos), holdsThread, held, cut);
    }

    /** Returns, for each open wait, the nanoseconds since its client last made progress. Tests synchronize on it. */
    public List<Long> getSilenceNanos() {
        return waiting.stream().map(Watch::getSilenceNanos).toList();
    }

    private void look() {
        try {
            long threads = threadShortfall.poll();
            long bytes = budget.pollShortfall();
            List<Laggard> behind = new ArrayList<>();
            for (Watch watch : waiting) {
                long debt = watch.debtIfBehind();
                if (debt > 0) {
                    behind.add(new Laggard(watch, debt));
                }
            }
            behind.sort(Comparator.comparingLong(Laggard::debt).reversed());
            for (Laggard laggard : behind) {
                Watch watch = laggard.watch;
                long size = ByteBudget.sizeOf(watch.held);
                if (watch.cutIfDue((watch.holdsThread && threads > 0) || (size > 0 && bytes > 0))) {
                    if (watch.holdsThread) {
                        threads--;
                        threadShortfall.expectThread();
                    }
                    bytes -= size;
                }
            }
        } finally {
            if (!waiting.isEmpty()) {
                alarm.ringIn(LOOK_NANOS);
            }
        }
    }

    private final class Watch implements ClientWatch {
        private final ClientPace pace;
        private final boolean holdsThread;
        private final @Nullable HeldBytes held;
        private final Consumer<SocketTimeoutException> cut;
        private boolean wasCut;

        Watch(ClientPace pace, boolean holdsThread, @Nullable HeldBytes held, Consumer<SocketTimeoutException> cut) {
            this.pace = pace;
            this.holdsThread = holdsThread;
            this.held = held;
            this.cut = cut;
        }

        @Override
        public void beginWait() {
            synchronized (this) {
                if (pace.isWaiting() || wasCut) {
                    return;
                }
                pace.setWaiting(true, clock.nanoTime());
                waiting.add(this);
            }
            alarm.ringIn(LOOK_NANOS);
        }

        @Override
        public synchronized void progress(long bytes) {
            if (bytes > 0) {
                if (pace.isWaiting()) {
                    pace.settle(clock.nanoTime());
                }
                pace.moved(bytes);
            }
        }

        @Override
        public synchronized void endWait() {
            if (pace.isWaiting()) {
                pace.setWaiting(false, clock.nanoTime());
                waiting.remove(this);
            }
        }

        @Override
        public synchronized void setTimeout(Duration timeout) {
            pace.setTimeout(new Check(monitor.poolName()).positive("timeout", timeout));
        }

        synchronized long getSilenceNanos() {
            pace.settle(clock.nanoTime());
            return pace.getSilenceNanos();
        }

        synchronized long debtIfBehind() {
            pace.settle(clock.nanoTime());
            return pace.isBehind() ? pace.debt() : 0;
        }

        boolean cutIfDue(boolean needed) {
            SocketTimeoutException why;
            synchronized (this) {
                if (!pace.isWaiting() || !(pace.hasTimedOut() || (needed && pace.isBehind()))) {
                    return false;
                }
                why = pace.failure();
                wasCut = true;
                endWait();
            }
            monitor.clientCut();
            try {
                cut.accept(why);
            } catch (Throwable failure) {
                monitor.log().error("a callback to cut off a client failed", failure);
            }
            return true;
        }
    }
}
