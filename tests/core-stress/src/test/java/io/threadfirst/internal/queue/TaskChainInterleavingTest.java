package io.threadfirst.internal.queue;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Model-checks the chain against a plain queue, with segments so small that most operations meet a boundary. */
public class TaskChainInterleavingTest {
    private record Numbered(int number) implements Runnable {
        @Override
        public void run() {}
    }

    private static final int TRACKED = 3;

    private final TaskChain chain = new TaskChain() {
        @Override
        int segmentSize() {
            return 1;
        }
    };
    private final TaskChain.Slot[] slots = new TaskChain.Slot[TRACKED];

    public TaskChainInterleavingTest() {
        for (int i = 0; i < TRACKED; i++) {
            slots[i] = chain.add(new Numbered(100 + i), true);
        }
    }

    public void add(int number) {
        chain.add(new Numbered(number), false);
    }

    public Integer poll() {
        return chain.poll() instanceof Numbered task ? task.number : null;
    }

    public boolean isEmpty() {
        return chain.isEmpty();
    }

    /** Takes one of the first tasks out of the middle, which sweeps the emptied segments away. */
    public boolean cancel(int which) {
        return slots[which].take();
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void noTaskIsLostRepeatedOrReorderedAtABoundary() throws NoSuchMethodException {
        var options = new ModelCheckingOptions()
                .iterations(0)
                // The first run instruments classes, which on a busy machine outlasts the default of 30 s.
                .invocationTimeout$lincheck(TimeUnit.MINUTES.toMillis(5))
                .invocationsPerIteration(Integer.getInteger("lincheck.interleavings", 100))
                .addGuarantee(forClasses(Backoff.class.getName()).allMethods().ignore())
                .sequentialSpecification(PlainQueue.class);
        Actor poll = call("poll");
        List<Actor> operations = List.of(call("add", 1), poll, call("isEmpty"), call("cancel", 1), call("cancel", 2));
        // Each pair of operations races on a chain of three tasks and on one of one. Then the rest is drained.
        for (int polledBefore : new int[] {0, TRACKED - 1}) {
            for (Actor left : operations) {
                for (Actor right : operations) {
                    options.addCustomScenario(new ExecutionScenario(
                            Collections.nCopies(polledBefore, poll),
                            List.of(List.of(left, call("add", 2)), List.of(right, poll)),
                            Collections.nCopies(TRACKED + 3, poll),
                            null));
                }
            }
        }
        options.check(getClass());
    }

    private Actor call(String operation) throws NoSuchMethodException {
        return new Actor(getClass().getMethod(operation), List.of());
    }

    private Actor call(String operation, int argument) throws NoSuchMethodException {
        return new Actor(getClass().getMethod(operation, int.class), List.of(argument));
    }

    public static final class PlainQueue {
        private final Deque<Integer> tasks = new ArrayDeque<>(List.of(100, 101, 102));

        public void add(int number) {
            tasks.add(number);
        }

        public Integer poll() {
            return tasks.poll();
        }

        public boolean isEmpty() {
            return tasks.isEmpty();
        }

        public boolean cancel(int which) {
            return tasks.remove(100 + which);
        }
    }
}
