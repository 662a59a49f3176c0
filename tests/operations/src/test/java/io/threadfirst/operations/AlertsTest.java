package io.threadfirst.operations;

import static io.threadfirst.waiting.Eventually.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.threadfirst.RequestOptions;
import io.threadfirst.ShedReason;
import io.threadfirst.Sheddable;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.kit.Client;
import io.threadfirst.kit.Protocol;
import io.threadfirst.loadkit.Flavour;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each shipped alert fires in its own incident, and in no other. */
class AlertsTest {
    private static final int THREADS = 10;
    private static final int SCRAPES = 20;

    private final Scrapes scrapes = new Scrapes();
    private final Semaphore backend = new Semaphore(0);

    @TempDir
    private Path folder;

    private ThreadFirstExecutor pool;

    @BeforeEach
    void start() {
        // The limit that it might learn from these few, oddly timed requests is not what is tested.
        pool = ThreadFirstExecutor.builder("api")
                .maxThreads(THREADS)
                .queueCapacity(100)
                .maxQueueWait(Duration.ofMinutes(5))
                .adaptive(false)
                .strictFifo(true)
                .build();
        Program.PROMTOOL.require();
        scrapes.watch("app1", pool);
    }

    @AfterEach
    void stop() {
        backend.release(10_000);
        pool.close();
    }

    @Test
    void theRulesAndARealScrapeAreWellFormed() throws Exception {
        serve("/cart", 1);
        scrapes.take();

        Program.PROMTOOL.run(folder, "", "check", "rules", "--lint-fatal", Scrapes.RULES.toString());
        Program.PROMTOOL.run(folder, scrapes.take(), "check", "metrics");
    }

    @Test
    void aPoolThatIsAlwaysFullButKeepsUpIsQuiet() throws Exception {
        hold("/cart", 2 * THREADS);
        forTenMinutes(step -> turnOver(50));

        assertThat(pool.stats().backlog()).isEqualTo(THREADS);
        scrapes.assertFired(folder);
    }

    @Test
    void anIdlePoolWithOneLongRequestIsQuiet() throws Exception {
        forTenMinutes(step -> hold("/events", step == 2 ? 1 : 0));

        scrapes.assertFired(folder);
    }

    @Test
    void twoMinutesOfEveryTroubleAreQuiet() throws Exception {
        forTenMinutes(step -> {
            if (step == 2) {
                hold("/cart", THREADS + pool.getQueueCapacity());
            }
            if (step >= 2 && step < 6) {
                offer("/cart", 500, () -> {});
                rejectATask();
            } else if (step == 6) {
                backend.release(THREADS + pool.getQueueCapacity());
                awaitCount("unfinished", pool::getSubmittedCount, 0);
            } else {
                serve("/cart", 50);
            }
        });

        assertThat(pool.stats().shed()).isEqualTo(2_000);
        scrapes.assertFired(folder);
    }

    @Test
    void aLastingOverloadPagesOnce() throws Exception {
        hold("/cart", THREADS + pool.getQueueCapacity());
        forTenMinutes(step -> {
            turnOver(50);
            offer("/cart", 5, () -> {});
        });

        scrapes.assertFired(folder, "ThreadFirstOverloaded");
    }

    /** As behind the shipped HAProxy: few requests, no sheds, and health checks that pass. */
    @ParameterizedTest
    @EnumSource
    void anInstanceThatFinishesNothingPages(Flavour flavour) throws Exception {
        Instance instance = new Instance(flavour);
        instance.start();
        try (Client client = new Client(Protocol.HTTP1, instance.port)) {
            scrapes.watch("app2", instance.pool);
            forTenMinutes(step -> {
                client.get(Instance.HANG);
                awaitCount("stuck requests", instance.stuck::get, step + 1);
                assertThat(client.send(Listeners.HEALTH, call -> call.headers(all -> all.put("Connection", "close")))
                                .status())
                        .isEqualTo(200);
            });
        } finally {
            instance.release();
            instance.stop();
        }

        scrapes.assertFired(folder, "ThreadFirstStalled");
    }

    @Test
    void aFullInstanceThatFinishesNothingPagesOnceWhileAnotherCoversForIt() throws Exception {
        hold("/cart", THREADS + pool.getQueueCapacity());
        try (ThreadFirstExecutor other = ThreadFirstExecutor.builder("api").build()) {
            scrapes.watch("app2", other);
            forTenMinutes(step -> {
                offer("/cart", 1, () -> {});
                for (int i = 0; i < 50; i++) {
                    other.execute(() -> {});
                }
                awaitCount("unfinished", other::getSubmittedCount, 0);
            });
        }

        scrapes.assertFired(folder, "ThreadFirstStalled");
    }

    @Test
    void aSmallRouteThatIsStuckPages() throws Exception {
        hold("/reports", THREADS - 2);
        forTenMinutes(step -> {
            serve("/cart", 50);
            pool.admit(request(() -> {}), route("/reports").withTimeout(Duration.ZERO));
        });

        scrapes.assertFired(folder, "ThreadFirstRouteStuck");
    }

    @Test
    void tasksThatKeepBeingRejectedPage() throws Exception {
        hold("/cart", THREADS + pool.getQueueCapacity());
        forTenMinutes(step -> {
            turnOver(50);
            rejectATask();
        });

        scrapes.assertFired(folder, "ThreadFirstRejectingTasks");
    }

    private void forTenMinutes(IntConsumer betweenScrapes) {
        for (int step = 0; step < SCRAPES; step++) {
            betweenScrapes.accept(step);
            scrapes.take();
        }
    }

    private void serve(String route, int requests) {
        int unfinished = pool.getSubmittedCount();
        offer(route, requests, () -> {});
        awaitCount("unfinished", pool::getSubmittedCount, unfinished);
    }

    private void hold(String route, int requests) {
        offer(route, requests, backend::acquireUninterruptibly);
        awaitCount("at the backend", backend::getQueueLength, Math.min(THREADS, pool.getSubmittedCount()));
    }

    /** Lets held requests finish, and replaces each. */
    private void turnOver(int requests) {
        int unfinished = pool.getSubmittedCount();
        for (int done = 0; done < requests; done += THREADS) {
            backend.release(THREADS);
            awaitCount("unfinished", pool::getSubmittedCount, unfinished - THREADS);
            hold("/cart", THREADS);
        }
    }

    private void rejectATask() {
        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> pool.execute(() -> {}));
    }

    private void offer(String route, int requests, Runnable work) {
        for (int i = 0; i < requests; i++) {
            pool.admit(request(work), route(route));
        }
    }

    private static RequestOptions route(String name) {
        return RequestOptions.defaults().withRoute(name);
    }

    private static Sheddable request(Runnable work) {
        return new Sheddable() {
            @Override
            public void run() {
                work.run();
            }

            @Override
            public void shed(ShedReason reason) {}
        };
    }
}
