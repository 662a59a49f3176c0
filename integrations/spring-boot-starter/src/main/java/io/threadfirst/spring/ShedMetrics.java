package io.threadfirst.spring;

import io.threadfirst.PoolBuilder;
import io.threadfirst.ThreadFirstExecutor;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Records shed requests in {@code http.server.requests}. It calls the application's own observation filter, so they get
 * the same name, tags and traces as the rest. That is application code, so it runs on a thread of its own.
 */
final class ShedMetrics {
    private static final int CATCH_UP_AT_A_TIME = 1_000;

    private final ApplicationParts application;
    private final Filter observer;
    private final ThreadFirstExecutor lane;
    /** Sheds that did not fit in the lane. They are counted all the same, without their method and path. */
    private final AtomicLong owed = new AtomicLong();

    private final AtomicBoolean warned = new AtomicBoolean();

    ShedMetrics(ApplicationParts application, Filter observer, PoolBuilder lane) {
        this.application = application;
        this.observer = observer;
        this.lane = lane.maxThreads(1).build();
    }

    void record(RequestHead head, int status) {
        try {
            lane.execute(() -> observe(head, status));
        } catch (RejectedExecutionException tooMany) {
            if (owed.getAndIncrement() == 0) {
                catchUpLater(status);
            }
        }
    }

    private void catchUpLater(int status) {
        try {
            lane.force(() -> catchUp(status));
        } catch (RejectedExecutionException closed) {
            ApplicationLog.get().debug("a request was shed after the metrics had closed");
        }
    }

    private void catchUp(int status) {
        long batch = Math.min(owed.get(), CATCH_UP_AT_A_TIME);
        for (int i = 0; i < batch; i++) {
            observe(RequestHead.UNKNOWN, status);
        }
        if (owed.addAndGet(-batch) > 0) {
            catchUpLater(status);
        }
    }

    private void observe(RequestHead head, int status) {
        StandInRequest request = application.standIn(head);
        try {
            observer.doFilter(request, new StandInResponse(status), (passed, on) -> {
                if (!head.path().isEmpty()) {
                    application.lookUpHandler(request);
                }
            });
        } catch (IOException | ServletException | RuntimeException unrecorded) {
            if (!warned.getAndSet(true)) {
                ApplicationLog.get().warn("could not record a shed request's metrics", unrecorded);
            }
        }
    }

    /** Lets the last sheds reach a registry that publishes as it closes. */
    void close() throws InterruptedException {
        lane.shutdown();
        if (!lane.awaitTermination(1, TimeUnit.SECONDS)) {
            lane.shutdownNow();
        }
    }
}
