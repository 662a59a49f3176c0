package io.threadfirst.suite;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.ShedReason;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Protocol;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.RawHttp2;
import io.threadfirst.suite.rig.Rig;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The smoke test of each server's timers on the system clock. It asserts no upper bound on any duration. */
@OnEveryServer(Protocol.HTTP1)
class RealTimeTest extends Rig {
    private static final Duration TIMEOUT = Duration.ofMillis(100);

    @Test
    void aQueuedRequestExpiresASilentClientTimesOutAndIdleConnectionsCloseAtTheStop() throws Exception {
        expectFailingHandlers();
        options = options.withClientTimeout(TIMEOUT).withRoute("/expiring", route -> route.maxQueueWait(TIMEOUT));
        start(realTimeLimits(1, 1));

        try (RawHttp1 silent = connect()) {
            silent.send(head("POST", "/upload", "Content-Length: 10") + "part");
            awaitCount("client timeouts", () -> pool.stats().clientTimeouts(), 1);
        }
        awaitEmpty();

        fillThreads();
        RawHttp1 http1 = connect();
        long sentNanos = System.nanoTime();
        http1.get("/expiring").expect(503);
        assertThat(Duration.ofNanos(System.nanoTime() - sentNanos)).isGreaterThanOrEqualTo(TIMEOUT);
        assertThat(pool.stats().shed(ShedReason.EXPIRED)).isOne();
        release();

        RawHttp2 http2 = connectHttp2();
        assertThat(http2.get("/hello").outcome()).isEqualTo("200 /hello");

        server.stop();

        http1.expectEnd();
        assertThat(http2.goAway()).isZero();
    }
}
