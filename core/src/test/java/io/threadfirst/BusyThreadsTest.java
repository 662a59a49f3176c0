package io.threadfirst;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class BusyThreadsTest extends PoolTestBase {
    private final ThreadFirstExecutor pool = pool(0, 2, 0);
    private final BusyThreads<String> busy = new BusyThreads<>();

    private Task runAsOurs() {
        Task task = blocking();
        pool.execute(() -> {
            busy.enter("ours");
            try {
                task.run();
            } finally {
                busy.exit();
            }
        });
        task.awaitStart();
        return task;
    }

    @Test
    void onlyTheOwnersOtherThreadsAreInterrupted() throws InterruptedException {
        Task ours = runAsOurs();
        Task theirs = occupy(pool, 1).get(0);
        busy.enter("the caller's");

        assertThat(busy.interrupt(theirs.awaitStart())).isFalse();
        busy.interruptOthers();

        assertThat(busy.awaitOthers(PATIENCE, () -> false)).isTrue();
        assertThat(ours.wasInterrupted()).isTrue();
        assertThat(theirs.wasInterrupted()).isFalse();
        assertThat(Thread.interrupted()).isFalse();
        assertThat(busy.current()).isEqualTo("the caller's");
        assertThat(busy.threads()).containsExactly(Thread.currentThread());
    }

    @Test
    void theWaitTimesOutWhileAThreadIsBusyOrMoreIsToCome() throws InterruptedException {
        assertThat(busy.awaitOthers(Duration.ofMillis(5), () -> true)).isFalse();

        runAsOurs();

        assertThat(busy.awaitOthers(Duration.ofMillis(5), () -> false)).isFalse();
        assertThat(busy.current()).isNull();
    }
}
