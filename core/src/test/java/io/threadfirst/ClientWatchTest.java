package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClientWatchTest extends PoolTestBase {
    private final ThreadFirstExecutor pool = pool(builder(0, 4, 10)
            .maxQueueWait(Duration.ofHours(1))
            .maxBufferedBytes(8_000_000)
            .adaptive(false)
            .clock(clock));
    private final RequestGate gate = new RequestGate(pool, GateOptions.defaults());
    private final Map<String, String> cut = new LinkedHashMap<>();

    private ClientWatch waiting(String name, boolean holdsThread, HeldBytes held) {
        ClientWatch watch = gate.watchClient(
                holdsThread,
                held,
                why -> assertThat(cut.put(name, why.getMessage())).isNull());
        watch.beginWait();
        return watch;
    }

    private void crowd(int waiting) {
        occupy(pool, 4);
        for (int i = 0; i < waiting; i++) {
            pool.admit(quick());
        }
    }

    private void trickle(ClientWatch watch, int seconds, int bytesASecond) {
        for (int i = 0; i < seconds; i++) {
            clock.advanceMillis(1_000);
            watch.progress(bytesASecond);
        }
    }

    @Test
    void withRoomOnlyThirtySecondsOfSilenceEndAWait() {
        ClientWatch watch = waiting("slow", true, null);

        trickle(watch, 300, 1);
        clock.advanceMillis(29_900);
        assertThat(cut).isEmpty();
        clock.advanceMillis(200);

        assertThat(cut).containsExactly(Map.entry("slow", "the client sent or took nothing for 30000 ms"));
        watch.beginWait();
        clock.advanceMillis(60_000);
        assertThat(pool.stats().clientTimeouts()).isOne();
        assertThat(clock.pendingTimers()).isZero();
    }

    @Test
    void timeOutsideAWaitDoesNotCount() {
        crowd(1);
        ClientWatch watch = waiting("poll", true, null);
        watch.endWait();

        clock.advanceMillis(600_000);
        watch.beginWait();
        clock.advanceMillis(4_000);

        assertThat(cut).isEmpty();
    }

    @Test
    void whileOthersWaitAClientMustKeepUp() {
        crowd(5);
        ClientWatch live = waiting("live", true, null);
        ClientWatch dripping = waiting("dripping", true, null);
        waiting("threadless", false, null);
        dripping.progress(1_000_000);

        for (int second = 0; second < 20; second++) {
            trickle(live, 1, 250);
            dripping.progress(100);
            dripping.endWait();
            dripping.beginWait();
        }

        assertThat(cut)
                .containsExactly(Map.entry(
                        "dripping",
                        "the client stayed below 240 bytes a second for 5000 ms while other requests waited"));
    }

    @Test
    void onlyAsManyAreCutAsAreNeededAndTheWorstFirst() {
        for (String name : new String[] {"worst", "second", "third"}) {
            waiting(name, true, null);
            clock.advanceMillis(1_000);
        }
        clock.advanceMillis(10_000);
        crowd(2);

        clock.advanceMillis(100);

        assertThat(cut.keySet()).containsExactly("worst", "second");
        clock.advanceMillis(800);
        assertThat(cut).as("while their threads may yet come free").hasSize(2);
        clock.advanceMillis(300);
        assertThat(cut).hasSize(3);
    }

    @Test
    void requestsShedForWantOfAQueueCountAsWaiting() {
        pool.reconfigure(limits -> limits.queueCapacity(0));
        waiting("silent", true, null);
        clock.advanceMillis(6_000);

        crowd(1);
        clock.advanceMillis(100);

        assertThat(cut).containsOnlyKeys("silent");
    }

    @Test
    void requestsThatOnlyARuleHoldsBackCutNoOne() {
        for (int i = 0; i < 3; i++) {
            Requests.admitLimited(pool, 1, blocking());
        }
        waiting("slow", true, null);

        clock.advanceMillis(20_000);

        assertThat(cut).isEmpty();
    }

    @Test
    void aWantOfBytesCutsThoseThatHoldSome() {
        for (String name : new String[] {"first", "second"}) {
            HeldBytes held = gate.holdBytes();
            held.add(3_000_000);
            waiting(name, false, held);
            clock.advanceMillis(1_000);
        }
        waiting("download", true, null);
        clock.advanceMillis(10_000);
        assertThat(cut).isEmpty();

        assertThat(gate.holdBytes().tryAdd(1_000_000)).isFalse();
        clock.advanceMillis(1_000);

        assertThat(cut).containsOnlyKeys("first");
    }

    @Test
    void theGatesTimeoutCanBeSetAndOneRequestsChanged() {
        RequestGate brief = new RequestGate(pool, GateOptions.defaults().withClientTimeout(Duration.ofSeconds(2)));
        brief.watchClient(true, null, why -> cut.put("brief", "")).beginWait();
        ClientWatch patient = brief.watchClient(true, null, why -> cut.put("patient", ""));
        patient.setTimeout(Duration.ofDays(1_000_000));
        patient.beginWait();

        clock.advanceMillis(60_000);

        assertThat(cut).containsOnlyKeys("brief");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GateOptions.defaults().withClientTimeout(Duration.ZERO))
                .withMessage("GateOptions: clientTimeout (PT0S) must be positive");
    }
}
