package io.threadfirst.suite;

import static io.threadfirst.kit.Call.statuses;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.examples.Footprint;
import io.threadfirst.kit.Call;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Protocol;
import io.threadfirst.kit.Stack;
import io.threadfirst.suite.rig.Rig;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jetty.client.AsyncRequestContent;
import org.eclipse.jetty.util.Callback;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a thread leaves behind when it ends. Ended threads stay referenced, so that no collection frees their buffers. */
@Tag("slow")
@OnEveryServer({Protocol.HTTP1, Protocol.HTTP2, Protocol.HTTP1_TLS})
class ThreadChurnTest extends Rig {
    private static final int THREADS = 6;
    private static final int ROUNDS = 100;

    @Test
    void directMemoryAndFileDescriptorsStayFlatAsThePoolGrowsAndShrinks() throws Exception {
        start(realTimeLimits(THREADS, THREADS).minThreads(0).keepAlive(Duration.ofMillis(1)));
        growAndShrink(10);
        // Earlier tests' buffers must go now: collected later, they would hide growth.
        Footprint before = Footprint.settled();

        for (int round = 0; round < ROUNDS; round++) {
            growAndShrink(1);
            // In every round, because a collection closes the selectors of ended threads.
            assertThat(Footprint.now().fileDescriptors() - before.fileDescriptors())
                    .isLessThan(40);
        }

        assertThat(site.threads()).hasSizeGreaterThan(ROUNDS * THREADS);
        // One 8 KB buffer left behind by each thread would be 4.8 MB.
        long allowed = stack == Stack.UNDERTOW && !protocol.isHttp2() ? 40 * 17 * 1024 : 2 << 20;
        if (protocol.isSecure()) {
            // Undertow's TLS buffers cannot go back to a pool, so they become ordinary garbage.
            eventually(() -> assertThat(Footprint.settled().directBytes() - before.directBytes())
                    .isLessThan(allowed));
        } else {
            assertThat(Footprint.now().directBytes() - before.directBytes()).isLessThan(allowed);
        }
    }

    private void growAndShrink(int rounds) {
        for (int round = 0; round < rounds; round++) {
            assertThat(statuses(stack == Stack.NETTY ? waitAtTheLatch() : waitForBodies()))
                    .containsOnly(200);
            until(() -> site.threads().stream().noneMatch(Thread::isAlive));
        }
    }

    /** Waiting on a socket is what gives one of Undertow's threads a selector of its own. */
    private List<Call> waitForBodies() {
        List<AsyncRequestContent> bodies =
                Stream.generate(AsyncRequestContent::new).limit(THREADS).toList();
        List<Call> calls =
                bodies.stream().map(body -> client.post("/upload", body)).toList();
        awaitCount("running", site::running, THREADS);
        bodies.forEach(body -> body.write(true, ByteBuffer.allocate(4), Callback.NOOP));
        return calls;
    }

    /** This form of Netty's starts a handler only when its body is complete. */
    private List<Call> waitAtTheLatch() {
        List<Call> calls = client.getAll("/latch", THREADS);
        awaitCount("running", site::running, THREADS);
        site.unlatch(THREADS);
        return calls;
    }
}
