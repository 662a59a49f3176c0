package io.threadfirst.benchmarks;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import java.util.Optional;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** One of Netflix's limiters in front of a blocking handler. What is over the limit gets 503 at once. */
final class LimiterHandler extends Handler.Wrapper {
    private final Limiter<Request> limiter;

    LimiterHandler(Limit limit) {
        limiter = SimpleLimiter.newBuilder().limit(limit).build();
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        Optional<Limiter.Listener> permit = limiter.acquire(request);
        if (permit.isEmpty()) {
            response.setStatus(HttpStatus.SERVICE_UNAVAILABLE_503);
            callback.succeeded();
            return true;
        }
        try {
            boolean handled = super.handle(request, response, callback);
            permit.get().onSuccess();
            return handled;
        } catch (Exception e) {
            permit.get().onIgnore();
            throw e;
        }
    }
}
