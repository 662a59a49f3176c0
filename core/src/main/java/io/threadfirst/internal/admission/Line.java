package io.threadfirst.internal.admission;

import org.jspecify.annotations.Nullable;

/** Requests in order of arrival. They leave from either end and from the middle, in constant time. */
final class Line<T> {
    private @Nullable Place<T> oldest;
    private @Nullable Place<T> newest;
    private int size;

    /** Where something stands in a line. */
    static final class Place<T> {
        private final T holder;
        private long arrival;
        private @Nullable Place<T> older;
        private @Nullable Place<T> newer;

        Place(T holder) {
            this.holder = holder;
        }

        @Nullable
        T newer() {
            return newer == null ? null : newer.holder;
        }
    }

    int size() {
        return size;
    }

    @Nullable
    T oldest() {
        return oldest == null ? null : oldest.holder;
    }

    @Nullable
    T newest() {
        return newest == null ? null : newest.holder;
    }

    void add(Place<T> place, long arrival) {
        place.arrival = arrival;
        Place<T> older = newest;
        Place<T> newer = null;
        // Its submitter may have been held up since the time stamp. Behind a younger request it would expire late.
        while (older != null && arrival - older.arrival < 0) {
            newer = older;
            older = older.older;
        }
        link(older, place);
        link(place, newer);
        size++;
    }

    void remove(Place<T> place) {
        link(place.older, place.newer);
        place.older = null;
        place.newer = null;
        size--;
    }

    private void link(@Nullable Place<T> older, @Nullable Place<T> newer) {
        if (older == null) {
            oldest = newer;
        } else {
            older.newer = newer;
        }
        if (newer == null) {
            newest = older;
        } else {
            newer.older = older;
        }
    }
}
