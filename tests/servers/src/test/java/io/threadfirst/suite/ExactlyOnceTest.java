package io.threadfirst.suite;

import static io.threadfirst.kit.Call.statuses;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.Call;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.suite.rig.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

@OnEveryServer(streaming = true)
class ExactlyOnceTest extends Rig {
    private static final List<String> ROUTES = List.of("/hello", "/work/1", "/work/4", "/work/8", "/exception");

    /** The deadline is about as long as the wait, so that starting, expiring and leaving race for the same requests. */
    @Test
    void everyRequestIsEitherHandledOnceOrShedOnce() throws Exception {
        expectFailingHandlers();
        start(realTimeLimits(3, 12).maxQueueWait(Duration.ofMillis(8)));
        Random random = new Random(1);
        List<Call> stayed = new ArrayList<>();
        int left = 0;

        for (int wave = 0; wave < 15; wave++) {
            List<Call> calls = new ArrayList<>();
            for (int i = 0; i < 30; i++) {
                calls.add(client.get(ROUTES.get(random.nextInt(ROUTES.size())) + "/" + wave + "-" + i));
            }
            calls.get(0).response();
            for (int i = 0; i < 3; i++, left++) {
                calls.remove(random.nextInt(calls.size())).leave();
            }
            calls.forEach(Call::response);
            stayed.addAll(calls);
        }
        awaitIdle();

        List<String> started = site.started();
        assertThat(started).doesNotHaveDuplicates();
        for (Call call : stayed) {
            int ifHandled = call.target().startsWith("/exception") ? 500 : 200;
            assertThat(call.status()).as(call.target()).isEqualTo(started.contains(call.target()) ? ifHandled : 503);
            if (call.status() == 200) {
                assertThat(call.text()).isEqualTo(call.target());
            }
        }
        long shed = Collections.frequency(statuses(stayed), 503);
        assertThat(shed).isPositive();
        assertThat(pool.stats().shed()).isBetween(shed, shed + left);
        assertThat(started.size() + pool.stats().shed()).isLessThanOrEqualTo(stayed.size() + left);
    }
}
