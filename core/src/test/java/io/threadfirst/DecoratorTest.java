package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class DecoratorTest extends PoolTestBase {
    private static final ThreadLocal<String> CONTEXT = new ThreadLocal<>();

    private static Runnable carryContext(Runnable task) {
        String context = CONTEXT.get();
        return () -> {
            CONTEXT.set(context);
            try {
                task.run();
            } finally {
                CONTEXT.remove();
            }
        };
    }

    @Test
    void carriesContextOnEveryWayIn() throws Exception {
        var pool = pool(builder(0, 10, 10).taskDecorator(DecoratorTest::carryContext));
        var gate = new RequestGate(pool, GateOptions.defaults().withExemptPaths("/health"));
        List<String> seen = new CopyOnWriteArrayList<>();
        Sheddable task = Requests.of(() -> seen.add(CONTEXT.get()), reason -> {});

        CONTEXT.set("execute");
        pool.execute(task);
        CONTEXT.set("submit");
        pool.submit(task).get();
        CONTEXT.set("force");
        pool.force(task);
        CONTEXT.set("admit");
        pool.admit(task);
        CONTEXT.set("put");
        pool.getQueue().put(task);
        CONTEXT.set("exempt");
        gate.admit("/health", task);
        CONTEXT.remove();
        pool.close();

        assertThat(seen).containsExactlyInAnyOrder("execute", "submit", "force", "admit", "put", "exempt");
    }

    @Test
    void theQueueAndCancellingSeeTheOriginalTask() {
        var pool = pool(builder(0, 1, 10).taskDecorator(DecoratorTest::carryContext));
        occupy(pool, 1);
        List<Task> queued = executeBlocking(pool, 2);
        Future<?> future = pool.submit(quick());

        future.cancel(false);

        assertThat(pool.getQueue()).containsExactlyElementsOf(queued);
        assertThat(pool.remove(queued.get(0))).isTrue();
        assertThat(pool.shutdownNow()).containsExactly(queued.get(1));
    }

    @Test
    void aThrowingDecoratorFailsTheSubmitterOrShedsTheRequest() {
        var failure = new IllegalStateException("planned");
        var pool = pool(builder(0, 1, 10).taskDecorator(task -> {
            throw failure;
        }));
        Task request = quick();

        assertThatThrownBy(() -> pool.execute(quick())).isSameAs(failure);
        pool.admit(request);

        assertThat(request.shedReason()).isEqualTo(ShedReason.DROPPED);
        eventually(() -> assertThat(log.causes("the task decorator failed")).containsExactly(failure));
        assertThat(pool.getTaskCount()).isZero();
    }

    @Test
    void aDecoratorThatReturnsNullIsNamed() {
        var pool = pool(builder(0, 1, 10).taskDecorator(task -> null));

        assertThatNullPointerException()
                .isThrownBy(() -> pool.execute(quick()))
                .withMessage("test: the task decorator's result is null");
    }

    @Test
    void aRequestEndsOnceWhetherItsWrapperRunsItNeverOrTwice() {
        var never = pool(builder(0, 1, 10).taskDecorator(task -> () -> {}));
        var twice = pool(builder(0, 1, 10).taskDecorator(task -> () -> {
            task.run();
            task.run();
        }));
        Task skipped = quick();
        Task repeated = quick();

        never.admit(skipped);
        twice.admit(repeated);

        assertThat(skipped.awaitShed()).isEqualTo(ShedReason.DROPPED);
        awaitSubmitted(twice, 0);
        assertThat(repeated.endings()).isEqualTo(1);
    }
}
