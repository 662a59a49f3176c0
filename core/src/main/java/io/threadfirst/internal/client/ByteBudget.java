package io.threadfirst.internal.client;

import io.threadfirst.HeldBytes;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.time.Alarm;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.time.FailureLog;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that a pool's requests make their servers hold. Reserving and giving back take the budget's lock only while
 * some share waits for room. That lock comes before a share's own.
 */
public final class ByteBudget {
    private static final long SMALL_SHARE = 64 * 1024;

    // In eighths of the budget.
    /** No share is charged more, so the largest fits beside a trickle of others, and leaves room for small ones. */
    private static final int LARGEST_CHARGE = 5;

    private static final int FOR_LARGE_SHARES = 6;
    /** A share that waits has already pinned a read, so waiting stops short of the small shares' last room. */
    private static final int FOR_WAITING = 7;

    private final LiveSettings settings;
    private final Clock clock;
    private final FailureLog log;
    private final Alarm expiry;

    private final AtomicLong charged = new AtomicLong();
    private final AtomicLong uncharged = new AtomicLong();
    private final AtomicLong refused = new AtomicLong();
    private final AtomicInteger grantsAsked = new AtomicInteger();

    private final NavigableMap<Long, Wait> waits = new TreeMap<>();
    private long serial;
    private volatile long awaited;

    private record Wait(long serial, long since, Share share, long bytes, Consumer<Boolean> outcome) {}

    public ByteBudget(LiveSettings settings, Clock clock, FailureLog log) {
        this.settings = settings;
        this.clock = clock;
        this.log = log;
        this.expiry = new Alarm(clock, log, this::expire);
    }

    public HeldBytes newShare() {
        return new Share();
    }

    public long held() {
        return charged.get() + uncharged.get();
    }

    /** Returns the bytes that wait for room, and those refused since the last call. */
    long pollShortfall() {
        return awaited + refused.getAndSet(0);
    }

    static long sizeOf(@Nullable HeldBytes held) {
        return held instanceof Share share ? share.size() : 0;
    }

    public void settingsChanged() {
        if (awaited > 0) {
            grant();
            expire();
        }
    }

    private long eighths(int count) {
        return settings.get().byteBudget() / 8 * count;
    }

    private boolean charge(long bytes, long ceiling) {
        for (long seen; (seen = charged.get()) <= ceiling - bytes; ) {
            if (charged.compareAndSet(seen, seen + bytes)) {
                return true;
            }
        }
        return false;
    }

    private void await(Share share, long bytes, Consumer<Boolean> outcome) {
        Wait wait = enqueue(share, bytes, outcome);
        if (wait == null) {
            refused.addAndGet(bytes);
            outcome.accept(false);
            return;
        }
        expiry.ringBy(wait.since, settings.get().maxQueueWaitNanos());
        // Bytes given back before the wait was stored have not looked for it.
        grant();
    }

    private synchronized @Nullable Wait enqueue(Share share, long bytes, Consumer<Boolean> outcome) {
        if (waits.size() >= settings.get().queueCapacity() || charged.get() > eighths(FOR_WAITING)) {
            return null;
        }
        Wait wait = new Wait(serial++, clock.nanoTime(), share, bytes, outcome);
        waits.put(wait.serial, wait);
        awaited = awaited + bytes;
        share.wait = wait;
        return wait;
    }

    private synchronized Wait dequeue(Wait wait) {
        if (waits.remove(wait.serial) != null) {
            awaited = awaited - wait.bytes;
            wait.share.wait = null;
        }
        return wait;
    }

    /** One thread grants for all who ask, since an outcome may give bytes back, and that would recurse without end. */
    private void grant() {
        if (grantsAsked.getAndIncrement() > 0) {
            return;
        }
        for (int asked = 1; asked > 0; asked = grantsAsked.addAndGet(-asked)) {
            for (Wait wait; (wait = nextThatFits()) != null; ) {
                tell(wait, true);
            }
        }
    }

    /** The scheduler cannot see these waits. In order, an overload would serve only clients that have given up. */
    private synchronized @Nullable Wait nextThatFits() {
        Map.Entry<Long, Wait> next = settings.get().strictFifo() ? waits.firstEntry() : waits.lastEntry();
        return next != null && next.getValue().share.reserve(next.getValue().bytes) ? dequeue(next.getValue()) : null;
    }

    private void expire() {
        for (Wait wait; (wait = nextExpired()) != null; ) {
            tell(wait, false);
        }
        grant();
    }

    private synchronized @Nullable Wait nextExpired() {
        if (waits.isEmpty()) {
            return null;
        }
        Wait oldest = waits.firstEntry().getValue();
        long longest = settings.get().maxQueueWaitNanos();
        if (clock.nanoTime() - oldest.since >= longest) {
            return dequeue(oldest);
        }
        expiry.ringBy(oldest.since, longest);
        return null;
    }

    private void tell(Wait wait, boolean granted) {
        try {
            if (!wait.share.isClosed()) {
                wait.outcome.accept(granted);
            }
        } catch (Throwable failure) {
            log.error("a callback for room in the byte budget failed", failure);
        }
    }

    private final class Share implements HeldBytes {
        private long size;
        private long charge;
        private boolean closed;
        /** Written under the budget's lock. */
        private volatile @Nullable Wait wait;

        synchronized long size() {
            return size;
        }

        synchronized boolean isClosed() {
            return closed;
        }

        @Override
        public boolean tryAdd(long bytes) {
            boolean fits = reserve(bytes);
            if (!fits) {
                refused.addAndGet(bounded(bytes));
            }
            return fits;
        }

        @Override
        public void addWhenRoom(long bytes, Consumer<Boolean> outcome) {
            if (!reserve(bytes)) {
                await(this, bounded(bytes), outcome);
            } else if (!isClosed()) {
                outcome.accept(true);
            }
        }

        /** A length comes from the client, and must not make the sums overflow. */
        private static long bounded(long bytes) {
            return Math.min(bytes, 1L << 40);
        }

        synchronized boolean reserve(long bytes) {
            if (closed || bytes <= 0) {
                return true;
            }
            long newSize = size + bounded(bytes);
            long more = Math.max(0, Math.min(newSize, eighths(LARGEST_CHARGE)) - charge);
            if (more > 0 && !charge(more, eighths(newSize > SMALL_SHARE ? FOR_LARGE_SHARES : 8))) {
                return false;
            }
            resized(newSize, charge + more);
            return true;
        }

        @Override
        public void add(long bytes) {
            synchronized (this) {
                if (!closed) {
                    resize(Math.max(0, size + bounded(bytes)));
                }
            }
            if (bytes < 0 && awaited > 0) {
                grant();
            }
        }

        @Override
        public void close() {
            synchronized (this) {
                closed = true;
                resize(0);
            }
            Wait pending = wait;
            if (pending != null) {
                dequeue(pending);
            }
            if (awaited > 0) {
                grant();
            }
        }

        private void resize(long newSize) {
            long newCharge = Math.min(newSize, eighths(LARGEST_CHARGE));
            if (newCharge != charge) {
                charged.addAndGet(newCharge - charge);
            }
            resized(newSize, newCharge);
        }

        private void resized(long newSize, long newCharge) {
            long excess = (newSize - newCharge) - (size - charge);
            if (excess != 0) {
                uncharged.addAndGet(excess);
            }
            size = newSize;
            charge = newCharge;
        }
    }
}
