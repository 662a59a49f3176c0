package io.threadfirst.recipes;

import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.ShedReason;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.kit.Fixture;
import io.threadfirst.kit.RawHttp1;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every HTTP recipe promises, shown on a real application. */
public abstract class WebRecipeContract extends Fixture {
    static final int THREADS = 12;
    static final int QUEUE = 3;

    /** A running application, whose pool is named {@code web}. */
    public record App(int port, ThreadFirstExecutor pool, String healthPath, Runnable stop) {}

    private final Leftovers leftovers = new Leftovers();
    final Backend backend = new Backend();
    App app;

    /** Starts an application on loopback in which {@code /slow} and {@code /later} call the backend's two methods. */
    protected abstract App start(Backend backend);

    @Override
    protected int port() {
        return app.port();
    }

    @BeforeEach
    void startWithSmallLimits() {
        app = start(backend);
        pool = app.pool();
        pool.reconfigure(limits -> limits.adaptive(false)
                // Or a queue that fills slowly could count as an overload.
                .strictFifo(true)
                .minThreads(1)
                .maxThreads(THREADS)
                .queueCapacity(QUEUE)
                .maxQueueWait(Duration.ofMinutes(1)));
    }

    @AfterEach
    void stopAndLeaveNothingRunning() {
        backend.release();
        app.stop().run();
        until(pool::isTerminated);
        leftovers.assertNone();
    }

    @Test
    void growsThenQueuesThenShedsThenShrinks() throws IOException {
        var running = occupyThreads();
        assertThat(pool.stats().backlog()).isZero();
        var queued = admitSlow(QUEUE);
        awaitBacklog(QUEUE);

        assertThat(connect().get("/slow").expect(503).headers()).containsKey("Retry-After");
        connect().get(app.healthPath()).expect(200);
        assertThat(backend.calls).hasValue(THREADS);

        backend.release();
        assertServedOnThePool(running);
        assertServedOnThePool(queued);
        assertThat(pool.stats().shed()).isOne();
        pool.reconfigure(limits -> limits.keepAlive(Duration.ofMillis(10)));
        until(() -> pool.getPoolSize() == 1);
    }

    @Test
    void aRequestThatWaitsTooLongIsShed() throws IOException {
        occupyThreads();
        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofMillis(50)));

        connect().get("/slow").expect(503);
        assertThat(pool.stats().shed(ShedReason.EXPIRED)).isOne();
    }

    @Test
    void anAsyncRequestHoldsNoThreadAndIsNotShedOnItsWayBack() throws IOException {
        RawHttp1 later = connect().get("/later");
        until(() -> backend.calls.get() == 1 && pool.getSubmittedCount() == 0);
        occupyThreads();
        admitSlow(QUEUE);

        backend.release();

        later.expect("later");
        assertThat(pool.stats().shed()).isZero();
    }

    List<RawHttp1> occupyThreads() throws IOException {
        int before = backend.calls.get();
        List<RawHttp1> clients = admitSlow(THREADS);
        until(() -> backend.calls.get() == before + THREADS);
        return clients;
    }

    private List<RawHttp1> admitSlow(int requests) throws IOException {
        List<RawHttp1> clients = new ArrayList<>();
        for (int i = 0; i < requests; i++) {
            clients.add(admit("/slow"));
        }
        return clients;
    }

    static void assertServedOnThePool(List<RawHttp1> clients) {
        assertThat(clients)
                .allSatisfy(client -> assertThat(client.reply().body()).matches("web-\\d+"));
    }
}
