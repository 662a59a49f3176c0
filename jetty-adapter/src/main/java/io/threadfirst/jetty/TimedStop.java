package io.threadfirst.jetty;

import io.threadfirst.BusyThreads;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Ends running work as Jetty's own pool does: it waits for half of the timeout, interrupts, and waits for the rest. */
final class TimedStop {
    private static final System.Logger LOG = System.getLogger(ThreadFirstJetty.class.getName());

    private TimedStop() {}

    /**
     * Leaves the calling thread out. With no timeout it neither waits nor interrupts.
     *
     * @param moreToCome whether accepted work has yet to start
     * @param abandon keeps that work from starting on the threads that the interrupt frees
     */
    static void stop(
            String owner, BusyThreads<?> busy, long timeoutMillis, BooleanSupplier moreToCome, Runnable abandon) {
        if (timeoutMillis <= 0) {
            abandon.run();
            return;
        }
        long half = TimeUnit.MILLISECONDS.toNanos(timeoutMillis) / 2;
        await(busy, half, moreToCome);
        abandon.run();
        busy.interruptOthers();
        await(busy, half, moreToCome);
        for (Thread thread : busy.threads()) {
            if (!thread.equals(Thread.currentThread())) {
                LOG.log(Level.WARNING, "{0}: {1} is still busy after the stop timeout", owner, thread.getName());
            }
        }
    }

    /** An interrupt is kept for the caller, but cuts nothing short. */
    private static void await(BusyThreads<?> busy, long nanos, BooleanSupplier moreToCome) {
        long start = System.nanoTime();
        boolean interrupted = false;
        while (true) {
            try {
                busy.awaitOthers(Duration.ofNanos(nanos - (System.nanoTime() - start)), moreToCome);
                break;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
