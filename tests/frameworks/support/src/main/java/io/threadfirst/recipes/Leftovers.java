package io.threadfirst.recipes;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;

/** Finds threads that were started after it was created and would keep the JVM from exiting. */
public final class Leftovers {
    private final Set<Thread> before = Thread.getAllStackTraces().keySet();

    /** Allows a moment for threads that are on their way out. */
    public void assertNone() {
        eventually(() -> assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> !before.contains(thread) && !thread.isDaemon())
                .filteredOn(thread -> !thread.getName().startsWith("junit-"))
                .isEmpty());
    }
}
