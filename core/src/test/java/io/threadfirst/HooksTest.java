package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** The hooks that a subclass overrides. */
class HooksTest extends PoolTestBase {
    private final Factory factory = new Factory();
    private final RuntimeException failure = new IllegalStateException("planned");

    private record Event(String hook, Object subject, Object detail) {}

    private record Wrapper(Runnable task) implements Runnable {
        @Override
        public void run() {
            task.run();
        }
    }

    private final class Subclass extends ThreadFirstExecutor {
        final List<Event> events = new CopyOnWriteArrayList<>();
        volatile String failingHook = "";

        Subclass(PoolBuilder builder) {
            super(builder.threadFactory(factory));
        }

        @Override
        protected void beforeExecute(Thread thread, Runnable task) {
            note(new Event("before", task, thread));
        }

        @Override
        protected void afterExecute(Runnable task, Throwable thrown) {
            note(new Event("after", task, thrown));
        }

        @Override
        protected void terminated() {
            note(new Event("terminated", getPoolSize(), isTerminated()));
        }

        private void note(Event event) {
            events.add(event);
            if (event.hook.equals(failingHook)) {
                throw failure;
            }
        }
    }

    private final Subclass pool = checked(new Subclass(builder(1, 1, 10).taskDecorator(Wrapper::new)));

    @Test
    void surroundEachTaskAndSeeItUndecorated() {
        Task task = runOne(pool);
        Task request = quick();
        pool.admit(request);
        awaitSubmitted(pool, 0);

        Thread thread = task.awaitStart();
        assertThat(pool.events)
                .containsExactly(
                        new Event("before", task, thread),
                        new Event("after", task, null),
                        new Event("before", request, thread),
                        new Event("after", request, null));
    }

    @Test
    void afterExecuteGetsWhatATaskThrewButNotWhatAFutureCaught() {
        Runnable throwing = () -> {
            throw failure;
        };

        pool.execute(throwing);
        Future<?> future = pool.submit(throwing);

        awaitSubmitted(pool, 0);
        assertThat(pool.events).contains(new Event("after", throwing, failure), new Event("after", future, null));
        assertThat(factory.reported).containsExactly(failure);
    }

    @Test
    void aThrowingBeforeExecuteSkipsTheTaskAndShedsTheRequest() {
        pool.failingHook = "before";
        Task task = quick();
        Task request = quick();

        pool.execute(task);
        pool.admit(request);

        awaitSubmitted(pool, 0);
        assertThat(task.hasStarted()).isFalse();
        assertThat(request.shedReason()).isEqualTo(ShedReason.DROPPED);
        assertThat(pool.events).extracting(Event::hook).containsExactly("before", "before");
        assertThat(factory.reported).containsExactly(failure, failure);
    }

    @Test
    void aThrowingAfterExecuteIsReportedAndTheWorkerGoesOn() {
        pool.failingHook = "after";

        assertThat(runOne(pool).awaitStart()).isSameAs(runOne(pool).awaitStart());

        assertThat(factory.reported).containsExactly(failure, failure);
    }

    @Test
    void terminatedRunsOnceAfterTheLastThreadAndBeforeTerminationShows() throws Exception {
        runOne(pool);
        pool.events.clear();

        Threads.together(3, closer -> pool.close());

        assertThat(pool.events).containsExactly(new Event("terminated", 0, false));
    }

    @Test
    void aThrowingTerminatedHookIsLoggedAndThePoolTerminates() {
        pool.failingHook = "terminated";

        pool.shutdown();

        assertThat(pool.isTerminated()).isTrue();
        assertThat(log.causes("test: the terminated hook failed")).containsExactly(failure);
    }
}
