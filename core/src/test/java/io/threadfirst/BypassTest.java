package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.inBackground;
import static io.threadfirst.waiting.Eventually.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Requests that pass the scheduler's lock, since its policy has nothing to decide. */
class BypassTest extends PoolTestBase {
    private static final RequestOptions PLAIN = RequestOptions.defaults().withRoute("plain");
    private static final RequestOptions URGENT =
            RequestOptions.defaults().withRoute("urgent", route -> route.priority(Priority.HIGH));

    @Test
    void requestsRunAndFinishWhileAnotherThreadHoldsTheLock() {
        var pool = pool(builder(0, 2, 2).clock(clock));
        List<RequestOptions> kinds =
                List.of(PLAIN, URGENT, PLAIN.withTenant("acme"), PLAIN.withTimeout(Duration.ofSeconds(1)));

        synchronized (pool.engine.scheduler()) {
            resultOf(inBackground(() -> kinds.forEach(kind -> {
                Task request = quick();
                pool.admit(request, kind);
                request.awaitStart();
                awaitParked(pool);
            })));
        }

        assertThat(pool.stats().completed()).isEqualTo(kinds.size());
    }

    @Test
    void theirRoutesCountThemAllTheSame() {
        var pool = pool(builder(0, 1, 2).clock(clock));
        Task running = blocking();
        pool.admit(running, PLAIN);
        running.awaitStart();
        pool.admit(quick(), PLAIN);

        assertThat(pool.stats().routes()).containsExactly(new RouteStats("plain", 1, 1, 0));

        running.release();
        eventually(() -> assertThat(pool.stats().routes()).containsExactly(new RouteStats("plain", 0, 0, 0)));
    }

    @Test
    void aPriorityOvertakesThoseThatQueuedThatWay() {
        var pool = pool(builder(0, 1, 2).clock(clock));
        Task running = occupy(pool, 1).get(0);
        Task earlier = blocking();
        Task urgent = blocking();
        pool.admit(earlier, PLAIN);
        pool.admit(urgent, URGENT);

        running.release();

        urgent.awaitStart();
        assertThat(earlier.hasStarted()).isFalse();
    }

    @Test
    void theyKeepTheirPlaceAmongPlainTasks() {
        var pool = pool(builder(0, 1, 3).clock(clock));
        List<Task> all = List.of(occupy(pool, 1).get(0), blocking(), blocking(), blocking());
        pool.execute(all.get(1));
        pool.admit(all.get(2));
        pool.execute(all.get(3));

        for (Task next : all) {
            next.awaitStart();
            next.release();
        }
    }

    @Test
    void aCrowdOfThemShowsBeforeThePolicyHasLooked() {
        var pool = pool(builder(0, 1, 100).clock(clock));
        var gate = new RequestGate(pool, GateOptions.defaults());
        occupy(pool, 1);
        IntStream.range(0, 99).forEach(i -> pool.admit(quick()));
        assertThat(gate.isCrowded()).isFalse();

        pool.admit(quick());

        assertThat(gate.isCrowded()).isTrue();
    }

    @Test
    void eachEndsOnceWhileTheWayKeepsOpeningAndClosing() {
        int each = 20_000;
        var pool = pool(4, 4, 2 * each);
        var endings = new AtomicIntegerArray(2 * each);

        List<Future<Void>> submitters = IntStream.range(0, 2)
                .mapToObj(submitter -> inBackground(() -> {
                    for (int i = submitter * each; i < (submitter + 1) * each; i++) {
                        int id = i;
                        var ended = new CompletableFuture<Integer>();
                        Runnable end = () -> ended.complete(endings.incrementAndGet(id));
                        Ticket ticket = pool.admit(Requests.of(end, reason -> end.run()), i % 97 == 0 ? URGENT : PLAIN);
                        if (i % 13 == 0 && ticket.withdraw()) {
                            end.run();
                        }
                        if (i % 20 == 0) {
                            // Lets the room empty, which opens the way again.
                            ended.join();
                        }
                    }
                }))
                .toList();

        submitters.forEach(submitter -> resultOf(submitter));
        awaitSubmitted(pool, 0);
        assertThat(IntStream.range(0, 2 * each).map(endings::get).distinct()).containsExactly(1);
        eventually(() -> assertThat(Requests.countedAsRunning(pool)).isZero());
    }
}
