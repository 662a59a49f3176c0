package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class GateConnectionTest extends PoolTestBase {
    private final ThreadFirstExecutor pool =
            pool(builder(0, 8, 5_000).adaptive(false).clock(clock));
    private final RequestGate gate = new RequestGate(
            pool,
            GateOptions.defaults()
                    .withExemptPaths("/health")
                    .withRoute("/slow", route -> {})
                    .withRoute("/fast", route -> {}));

    private static GateTicket offer(GateConnection connection, String path, Sheddable request) {
        GateTicket ticket = connection.ticketFor(request);
        ticket.offer(null, path, name -> null);
        return ticket;
    }

    private ShedReason fate(GateConnection connection, String path) {
        Task probe = quick();
        offer(connection, path, probe);
        return probe.shedReason();
    }

    private List<Task> runAndCancel(GateConnection connection, int count) {
        List<Task> cancelled = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Task task = blocking();
            GateTicket ticket = offer(connection, "/slow", task);
            task.awaitStart();
            assertThat(ticket.cancel()).isFalse();
            ticket.cancel();
            cancelled.add(task);
        }
        return cancelled;
    }

    @Test
    void aThousandMayWaitAndEachThatLeavesMakesRoom() {
        occupy(pool, 8);
        GateConnection connection = gate.connection(Integer.MAX_VALUE);
        List<GateTicket> waiting = new ArrayList<>();
        for (int i = 0; i < 1_000; i++) {
            waiting.add(offer(connection, "/fast", quick()));
        }

        assertThat(fate(connection, "/fast")).isEqualTo(ShedReason.CONNECTION_LIMIT);
        assertThat(fate(connection, "/health")).isNull();
        assertThat(fate(gate.connection(128), "/fast")).isNull();
        assertThat(gate.isCrowded()).isTrue();

        assertThat(waiting.get(0).cancel()).isTrue();
        waiting.get(1).withdraw();
        waiting.get(2).shed(ShedReason.EXPIRED);
        for (int i = 0; i < 3; i++) {
            assertThat(fate(connection, "/fast")).isNull();
        }
        assertThat(fate(connection, "/fast")).isEqualTo(ShedReason.CONNECTION_LIMIT);
    }

    @Test
    void cancelledHandlersOnHalfTheThreadsHoldBackTheirOwnRouteUntilOneReturns() {
        GateConnection connection = gate.connection(128);
        List<Task> cancelled = runAndCancel(connection, 4);

        assertThat(fate(connection, "/slow")).isEqualTo(ShedReason.CONNECTION_LIMIT);
        assertThat(fate(connection, "/fast")).isNull();
        assertThat(fate(gate.connection(128), "/slow")).isNull();

        cancelled.get(0).release();
        awaitSubmitted(pool, 3);
        assertThat(fate(connection, "/slow")).isNull();
    }

    @Test
    void oneCancelledHandlerDoesNotShedTheNextRequestOfATinyPool() {
        pool.reconfigure(limits -> limits.maxThreads(1));
        GateConnection connection = gate.connection(128);
        runAndCancel(connection, 1);

        assertThat(fate(connection, "/slow")).isNull();
    }

    @Test
    void aLowerStreamLimitCountsInstead() {
        GateConnection connection = gate.connection(2);
        runAndCancel(connection, 2);

        assertThat(fate(connection, "/slow")).isEqualTo(ShedReason.CONNECTION_LIMIT);
    }

    @Test
    void cancellingAtAnyMomentLeavesNothingCounted() throws Exception {
        GateConnection connection = gate.connection(1);
        AtomicReference<GateTicket> current = new AtomicReference<>();
        CyclicBarrier round =
                new CyclicBarrier(2, () -> current.set(connection.ticketFor(Requests.of(() -> {}, why -> {}))));

        Threads.together(2, party -> {
            for (int i = 0; i < 20_000; i++) {
                round.await();
                if (party == 0) {
                    current.get().offer(null, "/slow", name -> null);
                } else {
                    for (int spins = i % 500; spins > 0; spins--) {
                        Thread.onSpinWait();
                    }
                    current.get().cancel();
                }
            }
        });

        awaitSubmitted(pool, 0);
        occupy(pool, 8);
        for (int i = 0; i < 1_000; i++) {
            assertThat(fate(connection, "/slow")).isNull();
        }
        assertThat(fate(connection, "/slow")).isEqualTo(ShedReason.CONNECTION_LIMIT);
    }
}
