package io.threadfirst.benchmarks;

/** One of the things that a row compares. */
record Contender(String id, Role role) {
    static final Contender OURS = new Contender("ours", Role.OURS);

    enum Role {
        /** Where a row has several, ratios are those of the worst. */
        OURS,
        /** Ratios are taken against the best of these. */
        PEER,
        /** Shown beside the others, but not a like-for-like alternative. */
        REFERENCE
    }

    static Contender peer(String id) {
        return new Contender(id, Role.PEER);
    }

    static Contender reference(String id) {
        return new Contender(id, Role.REFERENCE);
    }
}
