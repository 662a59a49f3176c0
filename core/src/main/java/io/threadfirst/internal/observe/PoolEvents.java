package io.threadfirst.internal.observe;

import io.threadfirst.ShedReason;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** Flight Recorder events. Their classes load only once the recorder is in use. */
@SuppressWarnings("UnusedVariable") // the recorder reads the fields
final class PoolEvents {
    private PoolEvents() {}

    static void threadStarted(String pool, int threads, int maxThreads) {
        if (FlightRecorder.isInitialized()) {
            Growth event = new Growth();
            event.pool = pool;
            event.threads = threads;
            event.maxThreads = maxThreads;
            event.commit();
        }
    }

    static void saturated(String pool, int threads, int backlog) {
        if (FlightRecorder.isInitialized()) {
            Saturation event = new Saturation();
            event.pool = pool;
            event.threads = threads;
            event.backlog = backlog;
            event.commit();
        }
    }

    static void shed(String pool, ShedReason reason) {
        if (FlightRecorder.isInitialized()) {
            Shed event = new Shed();
            event.pool = pool;
            event.reason = reason.name();
            event.commit();
        }
    }

    @Category("ThreadFirst")
    @StackTrace(false)
    abstract static class PoolEvent extends Event {
        @Label("Pool")
        String pool = "";
    }

    @Name("io.threadfirst.Growth")
    @Label("Pool Growth")
    @Description("A worker thread started")
    static final class Growth extends PoolEvent {
        @Label("Threads")
        int threads;

        @Label("Max Threads")
        int maxThreads;
    }

    @Name("io.threadfirst.Saturation")
    @Label("Pool Saturation")
    @Description("Every thread has been busy for about a second")
    static final class Saturation extends PoolEvent {
        @Label("Threads")
        int threads;

        @Label("Backlog")
        int backlog;
    }

    @Name("io.threadfirst.Shed")
    @Label("Request Shed")
    @Description("A request was refused without reaching its handler")
    static final class Shed extends PoolEvent {
        @Label("Reason")
        String reason = "";
    }
}
