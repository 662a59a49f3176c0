package io.threadfirst.grpc;

import io.threadfirst.ShedReason;
import io.threadfirst.Sheddable;

/** A request that does one of two things. */
record Task(Runnable work, Runnable ifShed) implements Sheddable {
    @Override
    public void run() {
        work.run();
    }

    @Override
    public void shed(ShedReason reason) {
        ifShed.run();
    }
}
