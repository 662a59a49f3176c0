package io.threadfirst;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.testing.QueueTestSuiteBuilder;
import com.google.common.collect.testing.SampleElements;
import com.google.common.collect.testing.TestQueueGenerator;
import com.google.common.collect.testing.features.CollectionFeature;
import com.google.common.collect.testing.features.CollectionSize;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;
import java.util.stream.Stream;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestSuite;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Guava's suite for the {@link Queue} contract. */
class QueueContractTest extends PoolTestBase {

    private record Element(int id) implements Runnable {
        @Override
        public void run() {}
    }

    @TestFactory
    Stream<DynamicTest> alone() {
        return suiteOn(TaskQueue::new);
    }

    @TestFactory
    Stream<DynamicTest> boundToASaturatedPool() {
        // The suite makes thousands of queues, and needs only the latest, so one pool serves them all.
        var pool = pool(builder(0, 2, 100).clock(clock));
        occupy(pool, 2);
        return suiteOn(() -> {
            pool.getQueue().clear();
            return pool.getQueue();
        });
    }

    private static Stream<DynamicTest> suiteOn(Supplier<TaskQueue> emptyQueue) {
        return flatten(QueueTestSuiteBuilder.using(new Generator(emptyQueue))
                .named("TaskQueue")
                .withFeatures(CollectionFeature.GENERAL_PURPOSE, CollectionFeature.KNOWN_ORDER, CollectionSize.ANY)
                .createTestSuite());
    }

    private static Stream<DynamicTest> flatten(Test test) {
        if (test instanceof TestSuite suite) {
            return Collections.list(suite.tests()).stream().flatMap(QueueContractTest::flatten);
        }
        TestCase single = (TestCase) test;
        return Stream.of(dynamicTest(single.getName(), single::runBare));
    }

    private record Generator(Supplier<TaskQueue> emptyQueue) implements TestQueueGenerator<Runnable> {
        @Override
        public Queue<Runnable> create(Object... elements) {
            TaskQueue queue = emptyQueue.get();
            for (Object element : elements) {
                queue.add((Runnable) element);
            }
            return queue;
        }

        @Override
        public SampleElements<Runnable> samples() {
            return new SampleElements<>(new Element(0), new Element(1), new Element(2), new Element(3), new Element(4));
        }

        @Override
        public Runnable[] createArray(int length) {
            return new Runnable[length];
        }

        @Override
        public Iterable<Runnable> order(List<Runnable> insertionOrder) {
            return insertionOrder;
        }
    }
}
