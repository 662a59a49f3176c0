package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GateTicketTest extends PoolTestBase {
    private final ThreadFirstExecutor pool = pool(0, 1, 2);
    private final RequestGate gate =
            new RequestGate(pool, GateOptions.defaults().withExemptPaths("/health"));
    private final Task request = blocking();
    private final GateTicket ticket = gate.ticketFor(request);

    @Test
    void aRequestThatIsWithdrawnFirstIsNeverOffered() {
        assertThat(ticket.withdraw()).isTrue();

        ticket.offer(null, "/", name -> null);

        assertThat(ticket.withdraw()).isFalse();
        assertThat(ticket.shed(ShedReason.EXPIRED)).isFalse();
        assertThat(pool.getPoolSize()).isZero();
        assertThat(request.endings()).isZero();
    }

    @Test
    void anAdapterShedsARequestBeforeOfferingIt() {
        assertThat(ticket.shed(ShedReason.CONNECTION_LIMIT)).isTrue();

        ticket.offer(null, "/", name -> null);

        assertThat(request.shedReason()).isEqualTo(ShedReason.CONNECTION_LIMIT);
        assertThat(pool.stats().shed(ShedReason.CONNECTION_LIMIT)).isEqualTo(1);
        assertThat(pool.getPoolSize()).isZero();
    }

    @Test
    void anAdapterShedsAWaitingRequestOnce() {
        occupy(pool, 1);
        ticket.offer(null, "/", name -> null);

        assertThat(ticket.shed(ShedReason.EXPIRED)).isTrue();

        assertThat(ticket.shed(ShedReason.SHUTDOWN)).isFalse();
        assertThat(request.shedReason()).isEqualTo(ShedReason.EXPIRED);
        assertThat(pool.stats()).extracting(PoolStats::shed, PoolStats::backlog).containsExactly(1L, 0);
    }

    @Test
    void aRunningRequestIsBeyondReach() {
        ticket.offer(null, "/", name -> null);
        request.awaitStart();

        assertThat(ticket.shed(ShedReason.EXPIRED)).isFalse();
        assertThat(ticket.withdraw()).isFalse();
        assertThat(pool.stats().shed()).isZero();
    }

    @Test
    void aSecondOfferDoesNothing() {
        occupy(pool, 1);

        ticket.offer(null, "/", name -> null);
        ticket.offer(null, "/health", name -> null);

        assertThat(pool.getSubmittedCount()).isEqualTo(2);
        assertThat(ticket.withdraw()).isTrue();
    }

    @Test
    void anExemptRequestIsWithdrawnFromItsOwnLane() {
        Stream.generate(this::blocking).limit(16).forEach(check -> gate.admit("/health", check));
        ticket.offer(null, "/health", name -> null);

        assertThat(ticket.withdraw()).isTrue();

        assertThat(pool.getSubmittedCount()).isZero();
        assertThat(request.endings()).isZero();
    }
}
