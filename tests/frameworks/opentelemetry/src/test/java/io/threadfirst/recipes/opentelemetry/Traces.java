package io.threadfirst.recipes.opentelemetry;

import io.opentelemetry.api.trace.Span;
import java.util.List;

/** The traces that a test starts, one after the other, and what a worker can see of them. */
final class Traces {
    static final List<String> IDS = List.of("a".repeat(32), "b".repeat(32), "c".repeat(32));

    private Traces() {}

    /** Returns the current trace's id, or zeros. */
    static String current() {
        return Span.current().getSpanContext().getTraceId();
    }
}
