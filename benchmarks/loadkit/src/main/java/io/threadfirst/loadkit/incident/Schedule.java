package io.threadfirst.loadkit.incident;

import io.threadfirst.loadkit.Span;
import java.time.Duration;

/** The three phases of a trial. */
public record Schedule(Span calm, Span incident, Span after) {
    /** The usual length of an incident. */
    public static final Duration LENGTH = Duration.ofSeconds(20);

    /** Returns 5 s of calm, an incident of this length, and 3 s of calm. */
    public static Schedule around(Duration length) {
        Span calm = Span.first(Duration.ofSeconds(5));
        Span incident = calm.then(length);
        return new Schedule(calm, incident, incident.then(Duration.ofSeconds(3)));
    }

    /** Returns the incident without its first 5 s, which a server has for adjusting. */
    public Span settled() {
        return new Span(incident.from().plusSeconds(5), incident.to());
    }

    /** Names the phase that a moment lies in. */
    public String phaseAt(Duration time) {
        return calm.contains(time.toNanos()) ? "calm" : incident.contains(time.toNanos()) ? "incident" : "after";
    }
}
