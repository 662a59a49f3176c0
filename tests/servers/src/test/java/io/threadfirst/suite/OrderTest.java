package io.threadfirst.suite;

import static io.threadfirst.kit.Call.statuses;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.PoolStats;
import io.threadfirst.RouteStats;
import io.threadfirst.kit.Call;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.suite.rig.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@OnEveryServer
class OrderTest extends Rig {
    /** Too few to be shed as an overload. */
    private static final int BURST = 20;

    @Test
    void aBurstThatFitsIsServedInOrderWithNo503AfterAStall() throws Exception {
        start(limits(1, BURST).strictFifo(false).maxQueueWait(Duration.ofSeconds(30)));
        List<Call> burst = queueBurst();

        // Long enough for the oldest to be old, and for the backlog to have stopped growing.
        clock.advanceMillis(600);
        site.unlatch(BURST);

        assertThat(statuses(burst)).containsOnly(200);
        assertThat(startOrder()).hasSize(BURST).isSorted();
    }

    @Test
    void underOverloadTheNewestGoFirst() throws Exception {
        start(limits(1, 1_000).strictFifo(false));

        overload(200);

        assertThat(isInOrder()).as("order of %s", startOrder()).isFalse();
    }

    @Test
    void strictFifoKeepsTheOrderUnderOverload() throws Exception {
        start(limits(1, 1_000).strictFifo(true));

        overload(40);

        assertThat(startOrder()).hasSize(81).isSorted();
    }

    /** Sends two requests for each that may finish, until one has overtaken another, and then lets the rest go. */
    private void overload(int mostRounds) {
        List<Call> calls = new ArrayList<>(List.of(client.get("/latch/0")));
        awaitCount("running", site::running, 1);
        for (int round = 1; round <= mostRounds && isInOrder(); round++) {
            for (int i = 0; i < 2; i++) {
                calls.add(client.get("/latch/" + calls.size()));
                awaitCount("arrived", this::arrived, calls.size());
            }
            // The policy's tick interval.
            clock.advanceMillis(25);
            site.unlatch(1);
            awaitCount("completed", pool::getCompletedTaskCount, round);
        }
        site.unlatch(calls.size());
        clock.advanceUntil(() -> calls.stream().allMatch(Call::isDone));
        assertThat(statuses(calls)).isSubsetOf(200, 503);
    }

    private int arrived() {
        // Read first, or a request that starts meanwhile would count twice.
        int started = site.started().size();
        PoolStats stats = pool.stats();
        return started + stats.routes().stream().mapToInt(RouteStats::waiting).sum() + (int) stats.shed();
    }

    /** Sorted is not enough: those that were overtaken may be shed, and never start. */
    private boolean isInOrder() {
        List<Integer> order = startOrder();
        return order.equals(IntStream.range(0, order.size()).boxed().toList());
    }

    private List<Call> queueBurst() {
        List<Call> calls = new ArrayList<>(List.of(client.get("/latch/0")));
        awaitCount("running", site::running, 1);
        for (int i = 1; i < BURST; i++) {
            calls.add(enqueue(client, "/latch/" + i));
        }
        return calls;
    }

    private List<Integer> startOrder() {
        return site.started().stream()
                .map(target -> Integer.valueOf(target.substring("/latch/".length())))
                .toList();
    }
}
