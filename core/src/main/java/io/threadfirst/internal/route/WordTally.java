package io.threadfirst.internal.route;

/**
 * Counts the unnamed words at one place in the paths, and judges whether they are fixed words or values.
 *
 * <p>That a word recurs proves nothing, since a popular user does too. What marks fixed words is that new ones stop
 * coming: the share of words that were seen just once estimates the chance that the next one is new (Good and Turing).
 * Where new ones keep coming, a word that is far more common than the crowd may still be a route of its own, so it is
 * set apart, but its text is not shown.
 *
 * <p>Threads count without a lock. A race loses or misplaces one sighting, which no verdict hangs on.
 */
final class WordTally {
    enum Verdict {
        FIXED,
        STANDS_OUT,
        VALUE
    }

    /** How often something must be seen before it is learned. */
    static final int ENOUGH = 5;

    /** More different words than this are a crowd. */
    private static final int SLOTS = 64;

    private static final int SIGHTINGS_PER_SINGLE = 16;
    private static final int LONG_QUIET = 64;
    private static final int SMALLEST_CROWD = 4;
    /** A scan seldom repeats itself, so a crowd in which this many words recur consists of names. */
    private static final int RECURRING_NAMES = 8;
    /** One such crowd may be no more than real routes that arrive among the remains of a scan. */
    private static final int CROWDS_OF_NAMES = 3;

    private static final int MOST = 1 << 16;

    private final int[] hashes = new int[SLOTS];
    /** Zero in a free slot. */
    private final int[] counts = new int[SLOTS];

    private int sightings;
    private int sinceNewWord;
    private int named;
    private int crowdsOfNames;
    private boolean sawCrowd;
    private boolean holdsValues;

    WordTally(boolean holdsValues) {
        this.holdsValues = holdsValues;
    }

    /** Counts a sighting, and returns the word's count. */
    int add(int hash) {
        sightings = oneMore(sightings);
        int slot = slotOf(hash);
        if (slot >= 0 && counts[slot] > 0) {
            sinceNewWord = oneMore(sinceNewWord);
            counts[slot] = oneMore(counts[slot]);
            return counts[slot];
        }
        sinceNewWord = 0;
        slot = slot >= 0 ? slot : freeSlot();
        if (slot >= 0) {
            hashes[slot] = hash;
            counts[slot] = 1;
        } else {
            thinOut();
        }
        return 1;
    }

    /** Judges a word by its count. One that is apart stays so on weaker evidence, so that its route does not flicker. */
    Verdict judge(int count, boolean isApart) {
        if (count < ENOUGH) {
            return Verdict.VALUE;
        }
        int singles = 0;
        int magnitudes = 1;
        for (int other : counts) {
            singles += other == 1 ? 1 : 0;
            magnitudes |= Integer.highestOneBit(other);
        }
        boolean noneAreNew = sinceNewWord >= LONG_QUIET || (!sawCrowd && singles * SIGHTINGS_PER_SINGLE <= sightings);
        if (noneAreNew && !holdsValues) {
            return Verdict.FIXED;
        }
        // Popular names have counts of every size. A route among them has powers of two below it that no count has.
        int gaps = ~magnitudes & (Integer.highestOneBit(count) - 1);
        boolean standsOut = isApart ? gaps != 0 : (gaps & gaps >> 1) != 0 && (sawCrowd || singles >= SMALLEST_CROWD);
        return standsOut ? Verdict.STANDS_OUT : Verdict.VALUE;
    }

    /** Stops counting a word that has been named. */
    void named(int hash) {
        int slot = slotOf(hash);
        if (slot >= 0) {
            counts[slot] = 0;
        }
        if (++named == SLOTS) {
            sawCrowd = true;
            holdsValues = true;
        }
    }

    private int slotOf(int hash) {
        return indexOf(hash, hashes);
    }

    private int freeSlot() {
        return indexOf(0, counts);
    }

    /** Frees the slots of the words that were seen once, and lets the others fade. */
    private void thinOut() {
        int recurring = 0;
        for (int slot = 0; slot < SLOTS; slot++) {
            recurring += counts[slot] > 1 ? 1 : 0;
            counts[slot] = counts[slot] * 7 / 8;
        }
        sawCrowd = true;
        if (recurring >= RECURRING_NAMES && ++crowdsOfNames == CROWDS_OF_NAMES) {
            holdsValues = true;
        }
    }

    private static int indexOf(int wanted, int[] values) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] == wanted) {
                return i;
            }
        }
        return -1;
    }

    private static int oneMore(int count) {
        return Math.min(count + 1, MOST);
    }
}
