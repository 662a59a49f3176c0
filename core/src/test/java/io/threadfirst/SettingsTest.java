package io.threadfirst;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SettingsTest extends PoolTestBase {

    @Test
    void theDefaults() {
        var pool = pool(ThreadFirstExecutor.builder("api"));

        assertThat(pool.getName()).isEqualTo("api");
        assertThat(pool.getCorePoolSize()).isEqualTo(10);
        assertThat(pool.getMaximumPoolSize()).isEqualTo(200);
        assertThat(pool.getQueueCapacity()).isEqualTo(10_000);
        assertThat(pool.getKeepAliveTime(SECONDS)).isEqualTo(60);
        assertThat(pool.getMaxQueueWait()).hasSeconds(10);
        assertThat(pool.isStrictFifo()).isFalse();
        assertThat(pool.allowsCoreThreadTimeOut()).isFalse();
        assertThat(pool.getRejectedExecutionHandler()).isInstanceOf(ThreadPoolExecutor.AbortPolicy.class);
    }

    @Test
    void theDefaultMinimumYieldsToALowerMaximum() {
        assertThat(pool(ThreadFirstExecutor.builder("api").maxThreads(3)).getCorePoolSize())
                .isEqualTo(3);
    }

    @Test
    void aBuilderMakesIndependentPools() {
        PoolBuilder builder = builder(1, 2, 3);
        var first = pool(builder);
        var second = pool(builder.maxThreads(7));

        first.shutdown();

        assertThat(first.getMaximumPoolSize()).isEqualTo(2);
        assertThat(second.getMaximumPoolSize()).isEqualTo(7);
        assertThat(runOne(second).awaitStart().getName()).isEqualTo("test-1");
    }

    @Test
    void endlessDurationsMeanNever() {
        Duration forever = ChronoUnit.FOREVER.getDuration();
        var pool =
                pool(builder(0, 1, 1).keepAlive(forever).maxQueueWait(forever).clock(clock));
        Task running = occupy(pool, 1).get(0);
        Task request = quick();
        pool.admit(request);

        clock.skip(Duration.ofDays(3_650));
        running.release();

        assertThat(request.awaitStart()).isSameAs(running.awaitStart());
        awaitParked(pool);
        assertThat(pool.getPoolSize()).isEqualTo(1);
    }

    @Test
    void theTomcatStyleConstructorsKeepEveryArgument() {
        ThreadFactory factory = Thread::new;
        var policy = new ThreadPoolExecutor.DiscardPolicy();
        var queue = new TaskQueue(5);

        var pool = checked(new ThreadFirstExecutor(2, 3, 30, SECONDS, queue, factory, policy));

        assertThat(pool.getName()).matches("threadfirst-\\d+");
        assertThat(pool.getCorePoolSize()).isEqualTo(2);
        assertThat(pool.getMaximumPoolSize()).isEqualTo(3);
        assertThat(pool.getKeepAliveTime(SECONDS)).isEqualTo(30);
        assertThat(pool.getQueue()).isSameAs(queue);
        assertThat(pool.getQueueCapacity()).isEqualTo(5);
        assertThat(pool.getThreadFactory()).isSameAs(factory);
        assertThat(pool.getRejectedExecutionHandler()).isSameAs(policy);
        assertThat(checked(new ThreadFirstExecutor(2, 3, 30, SECONDS, new TaskQueue(), factory))
                        .getThreadFactory())
                .isSameAs(factory);
        assertThat(checked(new ThreadFirstExecutor(2, 3, 30, SECONDS, new TaskQueue(), policy))
                        .getRejectedExecutionHandler())
                .isSameAs(policy);
    }

    static Stream<Arguments> badValues() {
        Duration negative = Duration.ofSeconds(-1);
        return Stream.of(
                bad("minThreads (-1) must be at least 0", b -> b.minThreads(-1)),
                bad("maxThreads (0) must be at least 1", b -> b.maxThreads(0)),
                bad("queueCapacity (-1) must be at least 0", b -> b.queueCapacity(-1)),
                bad("keepAlive (PT-1S) must not be negative", b -> b.keepAlive(negative)),
                bad("maxQueueWait (PT0S) must be positive", b -> b.maxQueueWait(Duration.ZERO)),
                bad("threadRenewalDelay (PT-1S) must not be negative", b -> b.threadRenewalDelay(negative)),
                bad("threadPriority (11) must be from 1 to 10", b -> b.threadPriority(11)),
                bad("threadNamePrefix (\" \") must not be blank", b -> b.threadNamePrefix(" ")),
                bad(
                        "minThreads (50) exceeds maxThreads (20)",
                        b -> b.minThreads(50).maxThreads(20).build()),
                bad(
                        "keepAlive (PT0S) must be positive when core threads may time out",
                        b -> b.keepAlive(Duration.ZERO)
                                .allowCoreThreadTimeOut(true)
                                .build()),
                bad(
                        "daemon (true) cannot be combined with threadFactory, which decides it",
                        b -> b.daemon(true).threadFactory(Thread::new).build()));
    }

    @ParameterizedTest
    @MethodSource("badValues")
    void aBadValueNamesThePoolTheSettingAndTheValue(String message, Consumer<PoolBuilder> setting) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> setting.accept(ThreadFirstExecutor.builder("api")))
                .withMessage("api: " + message);
    }

    static Stream<Arguments> nulls() {
        return Stream.of(
                bad("keepAlive", b -> b.keepAlive(null)),
                bad("maxQueueWait", b -> b.maxQueueWait(null)),
                bad("rejectionPolicy", b -> b.rejectionPolicy(null)),
                bad("taskDecorator", b -> b.taskDecorator(null)),
                bad("threadFactory", b -> b.threadFactory(null)),
                bad("threadNamePrefix", b -> b.threadNamePrefix(null)),
                bad("threadRenewalDelay", b -> b.threadRenewalDelay(null)),
                bad("contextClassLoader", b -> b.contextClassLoader(null)));
    }

    @ParameterizedTest
    @MethodSource("nulls")
    void aNullNamesThePoolAndTheSetting(String name, Consumer<PoolBuilder> setting) {
        assertThatNullPointerException()
                .isThrownBy(() -> setting.accept(ThreadFirstExecutor.builder("api")))
                .withMessage("api: " + name + " is null");
    }

    private static Arguments bad(String message, Consumer<PoolBuilder> setting) {
        return argumentSet(message, message, setting);
    }

    @Test
    void aNameCannotForgeALogLine() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ThreadFirstExecutor.builder("api\nforged"))
                .withMessageContaining("must not contain control characters")
                .withMessageNotContaining("\n");
    }

    @Test
    void theConstructorsCheckTheirArgumentsToo() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new ThreadFirstExecutor(5, 2, 1, SECONDS, new TaskQueue()))
                .withMessageEndingWith("minThreads (5) exceeds maxThreads (2)");
        assertThatNullPointerException()
                .isThrownBy(() -> new ThreadFirstExecutor(1, 2, 1, SECONDS, null))
                .withMessageEndingWith("queue is null");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new TaskQueue(-1))
                .withMessage("TaskQueue: capacity (-1) must be at least 0");
    }
}
