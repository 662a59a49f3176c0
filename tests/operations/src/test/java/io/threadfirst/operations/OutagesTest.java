package io.threadfirst.operations;

import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.inBackground;
import static io.threadfirst.waiting.Eventually.resultOf;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.Call;
import io.threadfirst.loadkit.Work;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What clients get through the shipped HAProxy configuration while instances stall or restart. */
class OutagesTest {
    private static final String WORK = Work.SLEEP + 20;
    /** A fixed number, since a steady rate would turn each pause of the machine into a burst. */
    private static final int IN_FLIGHT = 8;

    @TempDir
    private Path folder;

    @BeforeEach
    void requireHaproxy() {
        Program.HAPROXY.require();
    }

    @Test
    void anInstanceThatStallsSwallowsUnderOnePercent() throws Exception {
        try (Fleet fleet = new Fleet(folder)) {
            Instance stalled = fleet.instances.get(0);
            stalled.stalled = true;

            List<Call> calls = new ArrayList<>();
            while (calls.size() < 1_000) {
                // A client that is stuck is replaced by a new one.
                until(() -> unanswered(calls) < IN_FLIGHT + stalled.stuck.get());
                calls.add(fleet.client.post(WORK, new byte[100]));
            }
            until(() -> unanswered(calls) <= stalled.stuck.get());

            assertThat(stalled.stuck).hasPositiveValue();
            assertThat(calls.stream()
                            .filter(call -> call.isDone() && call.status() == 200)
                            .count())
                    .as("served, with %d stuck and %d shed", stalled.stuck.get(), fleet.shed())
                    .isGreaterThanOrEqualTo(990);
        }
    }

    @Test
    void whatWaitsInAStalledInstanceIsServedByAnother() throws Exception {
        try (Fleet fleet = new Fleet(folder)) {
            Instance stalled = fleet.instances.get(0);
            stalled.fillThreads();

            List<Call> calls = fleet.client.getAll("/orders", 60);
            stalled.clock.advanceUntil(() -> unanswered(calls) == 0);

            assertThat(Call.statuses(calls)).containsOnly(200);
            assertThat(stalled.shed()).isPositive();
            assertThat(fleet.started()).isEqualTo(calls.size());
        }
    }

    /** A POST that meets a closing connection cannot be sent again, so there the instance fails its check first. */
    @ParameterizedTest
    @ValueSource(strings = {"GET", "POST"})
    void aRollingRestartLosesNothing(String method) throws Exception {
        boolean post = method.equals("POST");
        try (Fleet fleet = new Fleet(folder)) {
            Future<Void> restarts = inBackground(() -> {
                for (Instance instance : fleet.instances) {
                    awaitTraffic(instance);
                    if (post) {
                        instance.ready = false;
                        // The third takes it out, and the fourth shows that HAProxy has seen the third.
                        until(() -> instance.failedChecks.get() >= 4);
                    }
                    instance.stop();
                    instance.start();
                    awaitTraffic(instance);
                }
            });

            List<Call> calls = sendUntil(
                    restarts::isDone, () -> post ? fleet.client.post(WORK, new byte[100]) : fleet.client.get(WORK));

            resultOf(restarts);
            assertThat(Call.statuses(calls)).containsOnly(200);
            if (post) {
                assertThat(fleet.started()).isEqualTo(calls.size());
            }
        }
    }

    private static List<Call> sendUntil(BooleanSupplier done, Supplier<Call> send) {
        List<Call> calls = new ArrayList<>();
        while (!done.getAsBoolean()) {
            until(() -> unanswered(calls) < IN_FLIGHT);
            calls.add(send.get());
        }
        return calls;
    }

    private static long unanswered(List<Call> calls) {
        return calls.stream().filter(call -> !call.isDone()).count();
    }

    private static void awaitTraffic(Instance instance) {
        int before = instance.started.get();
        eventually(() -> assertThat(instance.started).hasValueGreaterThan(before + IN_FLIGHT));
    }
}
