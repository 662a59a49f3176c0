package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/** How threads are made, started ahead of need, and ended. */
class ThreadSettingsTest extends PoolTestBase {
    private static final InheritableThreadLocal<String> INHERITED = new InheritableThreadLocal<>();

    private final ClassLoader loader = new ClassLoader() {};

    @Test
    void threadsAreNumberedAfterThePoolAndAreNotDaemons() {
        var pool = pool(0, 2, 0);

        assertThat(occupy(pool, 2))
                .extracting(Task::awaitStart)
                .noneMatch(Thread::isDaemon)
                .allMatch(thread -> thread.getPriority() == Thread.NORM_PRIORITY)
                .extracting(Thread::getName)
                .containsExactlyInAnyOrder("test-1", "test-2");
    }

    @Test
    void thePrefixDaemonFlagAndPriorityCanBeSet() {
        var pool =
                pool(builder(0, 1, 0).threadNamePrefix("exec%d-").daemon(true).threadPriority(3));

        Thread thread = runOne(pool).awaitStart();

        assertThat(thread.getName()).isEqualTo("exec%d-1");
        assertThat(thread.isDaemon()).isTrue();
        assertThat(thread.getPriority()).isEqualTo(3);
    }

    @Test
    void aNewThreadKeepsNothingOfTheThreadThatMadeThePoolGrow() throws Exception {
        var pool = pool(0, 1, 0);

        var seen = new Threads.Call<>(() -> {
                    Thread.currentThread().setContextClassLoader(loader);
                    INHERITED.set("the application's");
                    return pool.submit(() -> {
                                assertThat(INHERITED.get()).isNull();
                                return Thread.currentThread();
                            })
                            .get();
                })
                .result();

        assertThat(seen.getContextClassLoader()).isSameAs(Thread.currentThread().getContextClassLoader());
        assertThat(seen.isDaemon()).isFalse();
    }

    @Test
    void aPinnedClassLoaderComesBackAfterATaskChangesIt() throws Exception {
        for (PoolBuilder builder : List.of(builder(1, 1, 5), builder(1, 1, 5).threadFactory(Thread::new))) {
            var pool = pool(builder.contextClassLoader(loader));

            pool.execute(() -> Thread.currentThread().setContextClassLoader(null));

            assertThat(pool.submit(() -> Thread.currentThread().getContextClassLoader())
                            .get())
                    .isSameAs(loader);
        }
    }

    @Test
    void aFactorySetLaterMakesTheNextThread() {
        var pool = pool(0, 2, 0);
        occupy(pool, 1);

        pool.setThreadFactory(work -> new Thread(work, "custom"));

        assertThat(runOne(pool).awaitStart().getName()).isEqualTo("custom");
        assertThatNullPointerException().isThrownBy(() -> pool.setThreadFactory(null));
    }

    @Test
    @EnabledForJreRange(minVersion = 21)
    void workersCanBeVirtualThreads() throws ReflectiveOperationException {
        Object virtual = Thread.class.getMethod("ofVirtual").invoke(null);
        var factory = (ThreadFactory)
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(virtual);
        var pool = pool(builder(0, 500, 1).threadFactory(factory));
        warm(pool, 500);

        Thread thread = occupy(pool, 500).get(0).awaitStart();
        pool.execute(quick());

        assertThat(Thread.class.getMethod("isVirtual").invoke(thread)).isEqualTo(true);
        assertThat(pool.getLargestPoolSize()).isEqualTo(500);
        assertThat(pool.getQueue()).hasSize(1);
    }

    @Test
    void prestartingStopsAtTheMinimumAndItsThreadsAreUsed() {
        var pool = pool(3, 10, 0);

        assertThat(pool.prestartCoreThread()).isTrue();
        assertThat(pool.prestartAllCoreThreads()).isEqualTo(2);
        assertThat(pool.prestartCoreThread()).isFalse();

        assertThat(pool.getActiveCount()).isZero();
        occupy(pool, 3);
        assertThat(pool.getPoolSize()).isEqualTo(3);
    }

    @Test
    void coreThreadsTimeOutWhenAllowedAndThePoolGrowsAgain() {
        var pool = pool(builder(3, 3, 0).keepAlive(Duration.ofMillis(1)));
        warm(pool, 3);

        pool.allowCoreThreadTimeOut(true);

        awaitThreads(pool, 0);
        assertThat(pool.allowsCoreThreadTimeOut()).isTrue();
        assertThat(runOne(pool).hasStarted()).isTrue();
    }

    @Test
    void exitHooksRunOnceOnEachThreadBeforeTerminationEvenIfOneThrows() {
        var pool = pool(2, 2, 0);
        List<Thread> exited = new CopyOnWriteArrayList<>();
        Runnable hook = () -> exited.add(Thread.currentThread());
        pool.addThreadExitHook(() -> {
            throw new IllegalStateException("planned");
        });
        pool.addThreadExitHook(hook);
        pool.addThreadExitHook(hook);
        warm(pool, 2);
        List<Thread> threads = threadsOf(pool);

        pool.close();

        assertThat(exited).containsExactlyInAnyOrderElementsOf(threads);
        eventually(() -> assertThat(log.lines("a thread exit hook failed")).hasSize(2));
    }

    @Test
    void aPoolKnowsItsOwnThreads() throws Exception {
        var pool = pool(0, 1, 0);

        assertThat(pool.submit(pool::isWorkerThread).get()).isTrue();
        assertThat(pool(0, 1, 0).submit(pool::isWorkerThread).get()).isFalse();
        assertThat(pool.isWorkerThread()).isFalse();
    }
}
