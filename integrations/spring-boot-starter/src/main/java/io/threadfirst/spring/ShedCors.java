package io.threadfirst.spring;

import io.threadfirst.PoolBuilder;
import io.threadfirst.ShedResponse;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.time.Timer;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.springframework.web.cors.DefaultCorsProcessor;

/**
 * Asks the application's CORS rules whether a page may read a shed request's answer. They are application code, which may
 * block, so they run on threads of their own and the answer waits for them only so long.
 */
final class ShedCors {
    private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";
    private static final long TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final ApplicationParts application;
    private final ThreadFirstExecutor lane;
    private final Timer timer;

    ShedCors(ApplicationParts application, PoolBuilder lane, Clock clock) {
        this.application = application;
        this.lane = lane.maxThreads(4).build();
        this.timer = clock.bind(ShedCors::scheduleOnJdkTimer);
    }

    private static Timer.Task scheduleOnJdkTimer(Runnable action, long delayNanos) {
        var due = new CompletableFuture<Boolean>();
        var unused = due.thenRun(action);
        var expiry = due.completeOnTimeout(true, delayNanos, TimeUnit.NANOSECONDS);
        return () -> expiry.cancel(false);
    }

    CompletionStage<ShedResponse> answer(RequestHead head, ShedResponse usual) {
        if (head.values("Origin").findAny().isEmpty() || usual.headers().containsKey(ALLOW_ORIGIN)) {
            return CompletableFuture.completedStage(usual);
        }
        CompletableFuture<ShedResponse> answer = new CompletableFuture<>();
        try {
            lane.execute(() -> {
                if (!answer.isDone()) {
                    answer.complete(ask(head, usual));
                }
            });
        } catch (RejectedExecutionException tooMany) {
            return CompletableFuture.completedStage(usual);
        }
        Timer.Task timeout = timer.schedule(() -> answer.complete(usual), TIMEOUT_NANOS);
        return answer.whenComplete((response, failure) -> timeout.cancel());
    }

    private ShedResponse ask(RequestHead head, ShedResponse usual) {
        StandInResponse verdict = new StandInResponse(HttpServletResponse.SC_OK);
        try {
            applyRules(application.standIn(head), verdict);
            String origin = verdict.getHeader(ALLOW_ORIGIN);
            return origin == null
                    ? usual
                    : usual.readableFrom(origin, verdict.containsHeader("Access-Control-Allow-Credentials"));
        } catch (IOException | ServletException | RuntimeException unanswered) {
            // A malformed path or origin does this, so it is no warning.
            ApplicationLog.get().debug("the CORS rules failed on a shed request", unanswered);
            return usual;
        }
    }

    private void applyRules(StandInRequest request, StandInResponse verdict) throws IOException, ServletException {
        for (Filter filter : application.corsFilters(request)) {
            filter.doFilter(request, verdict, (passed, on) -> {});
            if (verdict.getStatus() != HttpServletResponse.SC_OK || verdict.containsHeader(ALLOW_ORIGIN)) {
                return;
            }
        }
        new DefaultCorsProcessor().processRequest(application.lookUpHandler(request), request, verdict);
    }

    void close() {
        lane.shutdownNow();
    }
}
