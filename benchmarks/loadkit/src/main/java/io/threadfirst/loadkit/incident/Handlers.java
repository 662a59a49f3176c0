package io.threadfirst.loadkit.incident;

import io.threadfirst.loadkit.Span;
import io.threadfirst.loadkit.Work;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The handlers of one trial. They call the backend, tell it the time, and can be cut short at the end. */
final class Handlers implements Work, Trouble {
    private final Backend backend;
    private final Span incident;
    /** Under no common lock: where handlers compute, one that was preempted in it would hold up all the others. */
    private final Map<Thread, String> running = new ConcurrentHashMap<>();

    private volatile long start;
    private volatile boolean abandoned;

    Handlers(Backend backend, Span incident) {
        this.backend = backend;
        this.incident = incident;
    }

    /** Returns the {@link System#nanoTime} from which the trial counts. */
    long startClock() {
        start = System.nanoTime();
        return start;
    }

    @Override
    public long nanosLeft() {
        long now = System.nanoTime() - start;
        return incident.contains(now) ? incident.to().toNanos() - now : 0;
    }

    @Override
    public void perform(String path) {
        running.put(Thread.currentThread(), path);
        try {
            if (!abandoned) {
                backend.serve(path, this);
            }
        } catch (Exception e) {
            if (!abandoned) {
                throw new IllegalStateException("the backend failed", e);
            }
        } finally {
            running.remove(Thread.currentThread());
            // An interrupt from abandon() is not meant for the server.
            Thread.interrupted();
        }
    }

    int running() {
        return running.size();
    }

    /** Ends the work of this and of all later requests: a stock pool runs its whole queue before it stops. */
    void abandon() {
        abandoned = true;
        for (Thread thread : running.keySet()) {
            running.computeIfPresent(thread, (stillRunning, path) -> {
                stillRunning.interrupt();
                return path;
            });
        }
    }
}
