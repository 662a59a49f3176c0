package io.threadfirst.netty;

import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import io.netty.util.concurrent.FastThreadLocal;
import io.netty.util.concurrent.FastThreadLocalThread;
import io.threadfirst.ThreadFirstExecutor;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** What the adapter leaves behind. */
class FootprintTest extends NettyFixture {
    @Test
    void aWorkerThatExitsClearsItsFastThreadLocals() throws Exception {
        CountDownLatch removed = new CountDownLatch(1);
        FastThreadLocal<String> local = new FastThreadLocal<>() {
            @Override
            protected void onRemoval(String value) {
                removed.countDown();
            }
        };
        pool = ThreadFirstExecutor.builder("test")
                .minThreads(0)
                .keepAlive(Duration.ofMillis(1))
                .build();
        serve(pipeline -> ThreadFirstNetty.addHttp(pipeline, pool, (channel, request) -> {
            local.set("cache");
            return ok("" + (Thread.currentThread() instanceof FastThreadLocalThread));
        }));

        connect().get("/").expect("false");

        awaitCount("values left", removed::getCount, 0);
    }

    @Test
    void theBuildNoticesALeakedBuffer() {
        assertThat(ResourceLeakDetector.getLevel()).isEqualTo(ResourceLeakDetector.Level.PARANOID);

        new UnpooledByteBufAllocator(true).directBuffer(1).touch("leaked on purpose");

        eventually(() -> {
            logLeaks();
            assertThat(log.alarming()).singleElement().asString().contains("leaked on purpose");
        });
        log.takeFailure();
    }
}
