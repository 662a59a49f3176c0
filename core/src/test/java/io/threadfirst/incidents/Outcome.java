package io.threadfirst.incidents;

import java.util.Map;

/** How an incident went. */
record Outcome(long seed, String story, Map<Target, Double> figures) {
    boolean meetsAll() {
        return figures.entrySet().stream().allMatch(figure -> figure.getKey().isMetBy(figure.getValue()));
    }
}
