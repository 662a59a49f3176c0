package io.threadfirst;

import io.threadfirst.internal.time.Clock;
import io.threadfirst.waiting.ManualClock;

/** A {@link ManualClock} that a pool accepts. */
class FakeClock extends ManualClock implements Clock {
    FakeClock() {}

    FakeClock(long origin) {
        super(origin);
    }
}
