package io.threadfirst.internal.queue;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A lock-free FIFO of tasks in a chain of small arrays, which costs one compare-and-set and about four bytes for each.
 *
 * <p>A slot goes from null to a task to {@code GONE}, and slots fill in order, so the first null is the end. The two
 * cursors are only hints: any value that one ever held is a safe place to start looking.
 */
public class TaskChain {
    @SuppressWarnings("UnnecessaryLambda") // a marker, compared by identity
    private static final Runnable GONE = () -> {};

    private static final AtomicReferenceFieldUpdater<TaskChain, Segment> HEAD =
            AtomicReferenceFieldUpdater.newUpdater(TaskChain.class, Segment.class, "head");
    private static final AtomicReferenceFieldUpdater<Segment, Segment> NEXT =
            AtomicReferenceFieldUpdater.newUpdater(Segment.class, Segment.class, "next");

    // Submitters write one cursor and workers the other, so they lie 128 bytes apart.
    private static final int FILLED = 16;
    private static final int EMPTIED = 32;
    private final AtomicLongArray cursors = new AtomicLongArray(48);

    private final AtomicInteger removalsUntilSweep = new AtomicInteger(segmentSize());
    private volatile Segment head = new Segment(0, segmentSize());
    private volatile Segment tail = head;

    /**
     * A model checker needs small segments to reach their boundaries. This is a method because it compiles to a constant:
     * as a field it cost large bursts about a tenth of their speed.
     */
    int segmentSize() {
        return 128;
    }

    private static final class Segment {
        final long base;
        final AtomicReferenceArray<@Nullable Runnable> slots;

        /** Points at this segment once the head has passed, lest a dead one in the old generation keep the rest. */
        volatile @Nullable Segment next;

        Segment(long base, int size) {
            this.base = base;
            this.slots = new AtomicReferenceArray<>(size);
        }

        boolean isAllGone() {
            for (int i = 0; i < slots.length(); i++) {
                if (slots.get(i) != GONE) {
                    return false;
                }
            }
            return true;
        }
    }

    /** Where a task was put, for taking it out of the middle in constant time. */
    public final class Slot implements QueueEntry {
        private final Segment segment;
        private final int index;
        private final Runnable stored;

        private Slot(Segment segment, int index, Runnable stored) {
            this.segment = segment;
            this.index = index;
            this.stored = stored;
        }

        public long position() {
            return segment.base + index;
        }

        public Runnable stored() {
            return stored;
        }

        /** Returns the next task behind this one. */
        public @Nullable Slot next() {
            return find(segment, position() + 1);
        }

        @Override
        public Runnable visible() {
            return stored instanceof WrappedTask wrapped ? wrapped.task() : stored;
        }

        @Override
        public boolean isForced() {
            return stored instanceof WrappedTask wrapped && wrapped.isForced();
        }

        /** Takes the task out, unless a worker or another remover was first. The caller settles the counts. */
        public boolean take() {
            if (!segment.slots.compareAndSet(index, stored, GONE)) {
                return false;
            }
            if (removalsUntilSweep.decrementAndGet() == 0) {
                sweep();
            }
            return true;
        }
    }

    /** Appends a task, and returns its slot if {@code track} asks for it. */
    public @Nullable Slot add(Runnable task, boolean track) {
        Segment segment = tail;
        while (true) {
            for (int i = indexOf(segment, cursors.getAcquire(FILLED)); i < segmentSize(); i++) {
                // Made first, so that running out of memory never leaves the task stored.
                Slot slot = track ? new Slot(segment, i, task) : null;
                if (segment.slots.compareAndSet(i, null, task)) {
                    cursors.setRelease(FILLED, segment.base + i + 1);
                    return slot;
                }
            }
            if (segment.next == null) {
                NEXT.compareAndSet(segment, null, new Segment(segment.base + segmentSize(), segmentSize()));
            }
            Segment next = after(segment);
            if (next != null) {
                segment = next;
                tail = next;
            }
        }
    }

    public @Nullable Runnable poll() {
        return front(true);
    }

    public boolean isEmpty() {
        return front(false) == null;
    }

    /** Returns the position that the next task will get. */
    public long endPosition() {
        // The cursor alone will not do: a submitter that was preempted can set it back by any distance.
        Segment segment = tail;
        while (true) {
            for (int i = indexOf(segment, cursors.getAcquire(FILLED)); i < segmentSize(); i++) {
                if (segment.slots.get(i) == null) {
                    return segment.base + i;
                }
            }
            Segment next = after(segment);
            if (next == null) {
                return segment.base + segmentSize();
            }
            segment = next;
        }
    }

    /** Returns the position of the oldest task, or {@code Long.MAX_VALUE} if there is none. */
    public long frontPosition() {
        return isEmpty() ? Long.MAX_VALUE : cursors.getAcquire(EMPTIED);
    }

    public @Nullable Slot first() {
        return isEmpty() ? null : find(head, cursors.getAcquire(EMPTIED));
    }

    /** Returns the oldest task, moving the head and its cursor past whatever is gone. */
    private @Nullable Runnable front(boolean take) {
        Segment segment = head;
        while (true) {
            int start = indexOf(segment, cursors.getAcquire(EMPTIED));
            for (int i = start; i < segmentSize(); i++) {
                Runnable task = segment.slots.get(i);
                if (task == GONE) {
                    continue;
                }
                if (task == null || !take) {
                    if (i > start) {
                        cursors.setRelease(EMPTIED, segment.base + i);
                    }
                    return task;
                }
                if (segment.slots.compareAndSet(i, task, GONE)) {
                    cursors.setRelease(EMPTIED, segment.base + i + 1);
                    return task;
                }
                Backoff.pause();
                i = Math.max(i, indexOf(segment, cursors.getAcquire(EMPTIED)) - 1);
            }
            Segment next = after(segment);
            if (next == null) {
                return null;
            }
            if (HEAD.compareAndSet(this, segment, next)) {
                segment.next = segment;
            }
            segment = head;
        }
    }

    private @Nullable Slot find(Segment from, long position) {
        for (Segment segment = from; segment != null; segment = after(segment)) {
            for (int i = indexOf(segment, position); i < segmentSize(); i++) {
                Runnable task = segment.slots.get(i);
                if (task == null) {
                    return null;
                }
                if (task != GONE) {
                    return new Slot(segment, i, task);
                }
            }
        }
        return null;
    }

    private int indexOf(Segment segment, long position) {
        return (int) Math.max(0, Math.min(position - segment.base, segmentSize()));
    }

    private @Nullable Segment after(Segment segment) {
        Segment next = segment.next;
        return next == segment ? head : next;
    }

    /**
     * Unlinks segments that removals have emptied, which would pile up behind a task that cannot start. The next sweep
     * is put off in proportion to this one's length, so a removal costs constant time on average.
     */
    private void sweep() {
        int kept = 1;
        Segment before = head;
        for (Segment segment; (segment = before.next) != null && segment != before; ) {
            Segment next = segment.next;
            if (next != null && next != segment && segment.isAllGone()) {
                NEXT.compareAndSet(before, segment, next);
            } else {
                before = segment;
                kept++;
            }
        }
        removalsUntilSweep.set((int) Math.min((long) kept * segmentSize() / 2, Integer.MAX_VALUE));
    }
}
