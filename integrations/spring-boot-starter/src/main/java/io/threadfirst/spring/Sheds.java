package io.threadfirst.spring;

import io.threadfirst.PoolBuilder;
import io.threadfirst.ShedHandler;
import io.threadfirst.ShedResponse;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.internal.time.PoolClocks;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The application's part in its shed requests. */
final class Sheds implements ShedHandler<RequestHead> {
    /** Each that waits keeps its headers, of up to 8 KB by Boot's default. */
    private static final int MOST_WAITING = 1_000;

    private final ShedCors cors;
    private final @Nullable ShedMetrics metrics;

    Sheds(ApplicationParts application, ThreadFirstExecutor pool) {
        cors = new ShedCors(application, lane(pool.getName() + "-shed-cors"), PoolClocks.getClock(pool));
        metrics = application
                .observationFilter()
                .map(observer -> new ShedMetrics(application, observer, lane(pool.getName() + "-shed-metrics")))
                .orElse(null);
    }

    private static PoolBuilder lane(String name) {
        return ThreadFirstExecutor.builder(name)
                .logger(ApplicationLog.ERRORS_ONLY)
                .minThreads(0)
                .queueCapacity(MOST_WAITING)
                .daemon(true);
    }

    @Override
    public CompletionStage<ShedResponse> answer(RequestHead head, ShedResponse usual) {
        if (metrics != null) {
            metrics.record(head, usual.status());
        }
        return cors.answer(head, usual);
    }

    void close() throws InterruptedException {
        cors.close();
        if (metrics != null) {
            metrics.close();
        }
    }
}
