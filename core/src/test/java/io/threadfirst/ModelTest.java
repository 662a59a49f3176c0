package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs random operations on a pool and on a sequential model of it, and compares the two after each. */
class ModelTest extends PoolTestBase {
    private static final int DEADLINE_MILLIS = 100;

    private final List<Thread> workers = new CopyOnWriteArrayList<>();
    private ThreadFirstExecutor pool;

    private record Item(Task task, boolean request, long arrival, BooleanSupplier takeBack) {}

    // The model.
    private final List<Item> running = new ArrayList<>();
    private final List<Item> queued = new ArrayList<>();
    private final List<Item> neverToRun = new ArrayList<>();
    private int max = 3;
    private int capacity = 3;
    private int requestLimit = Integer.MAX_VALUE;
    private int threads;
    private boolean shutDown;
    private long now;
    private long completed;
    private long rejected;
    private long shed;

    static IntStream seeds() {
        return IntStream.range(0, 25);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void thePoolAgreesWithTheModel(int seed) {
        play(seed);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void soDoesOneWhosePolicyHoldsRequestsBack(int seed) {
        requestLimit = 1 + seed % 2;
        play(seed);
    }

    private void play(int seed) {
        pool = pool(builder(0, max, capacity)
                .keepAlive(Duration.ofDays(1))
                .maxQueueWait(Duration.ofMillis(DEADLINE_MILLIS))
                .strictFifo(true)
                .rejectionPolicy((task, executor) -> {})
                .threadFactory(work -> {
                    workers.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
                    Thread thread = new Thread(work);
                    workers.add(thread);
                    return thread;
                })
                .clock(clock));
        var random = new Random(seed);
        for (int step = 0; step < 300; step++) {
            switch (step == 270 ? -1 : random.nextInt(14)) {
                case -1 -> shutDown();
                case 0 -> execute();
                case 1 -> submit();
                case 2, 3 -> admit();
                case 4 -> force();
                case 5 -> tryExecute();
                case 6, 7, 8 -> finish(random);
                case 9 -> takeBack(random);
                case 10 -> poll();
                case 11 -> resize(1 + random.nextInt(6), random.nextInt(6));
                default -> passTime(random.nextInt(DEADLINE_MILLIS / 2));
            }
            schedule();
            compare();
        }
        assertThat(neverToRun).noneMatch(item -> item.task.hasStarted());
    }

    private void execute() {
        Task task = blocking();
        pool.execute(task);
        rejected += accept(new Item(task, false, now, () -> pool.remove(task)), capacity) ? 0 : 1;
    }

    private void submit() {
        Task task = blocking();
        Future<?> future = pool.submit(task);
        rejected += accept(new Item(task, false, now, () -> future.cancel(false)), capacity) ? 0 : 1;
    }

    private void admit() {
        Task task = blocking();
        Ticket ticket = Requests.admitLimited(pool, requestLimit, task);
        shed += accept(new Item(task, true, now, ticket::withdraw), capacity) ? 0 : 1;
    }

    private void force() {
        if (!shutDown) {
            Task task = blocking();
            pool.force(task);
            accept(new Item(task, false, now, () -> pool.remove(task)), Integer.MAX_VALUE);
        }
    }

    private void tryExecute() {
        Task task = blocking();
        assertThat(pool.tryExecute(task)).isEqualTo(accept(new Item(task, false, now, () -> false), 0));
    }

    private boolean accept(Item item, int room) {
        int waiting = queued.size() + Math.max(0, running.size() - max);
        boolean fits = !shutDown && (mayStart(item) || waiting < room);
        (fits ? queued : neverToRun).add(item);
        return fits;
    }

    private void finish(Random random) {
        if (!running.isEmpty()) {
            running.remove(random.nextInt(running.size())).task.release();
            completed++;
        }
    }

    private void takeBack(Random random) {
        if (!queued.isEmpty()) {
            Item item = queued.remove(random.nextInt(queued.size()));
            assertThat(item.takeBack.getAsBoolean()).isTrue();
            neverToRun.add(item);
        }
    }

    private void poll() {
        assertThat(pool.getQueue().poll() == null).isEqualTo(queued.isEmpty());
        if (!queued.isEmpty()) {
            Item oldest = queued.remove(0);
            neverToRun.add(oldest);
            shed += oldest.request ? 1 : 0;
        }
    }

    private void resize(int newMax, int newCapacity) {
        pool.reconfigure(limits -> limits.maxThreads(newMax).queueCapacity(newCapacity));
        max = newMax;
        capacity = newCapacity;
    }

    private void passTime(int millis) {
        clock.advanceMillis(millis);
        now += millis;
        List<Item> late = queued.stream()
                .filter(item -> item.request && now - item.arrival >= DEADLINE_MILLIS)
                .toList();
        assertThat(late).allMatch(item -> item.task.shedReason() == ShedReason.EXPIRED);
        queued.removeAll(late);
        neverToRun.addAll(late);
        shed += late.size();
    }

    private void shutDown() {
        pool.shutdown();
        shutDown = true;
    }

    private boolean mayStart(Item item) {
        return running.size() < max
                && (!item.request || running.stream().filter(Item::request).count() < requestLimit);
    }

    private void schedule() {
        for (Item item : List.copyOf(queued)) {
            if (mayStart(item)) {
                queued.remove(item);
                running.add(item);
            }
        }
        threads = Math.max(running.size(), shutDown ? 0 : Math.min(threads, max));
    }

    private void compare() {
        running.forEach(item -> item.task.awaitStart());
        eventually(() -> {
            PoolStats stats = pool.stats();
            assertThat(new long[] {
                        stats.threads(),
                        stats.busy(),
                        stats.backlog(),
                        stats.completed(),
                        stats.rejected(),
                        stats.shed()
                    })
                    .as("threads, busy, backlog, completed, rejected, shed")
                    .containsExactly(threads, running.size(), queued.size(), completed, rejected, shed);
            assertSettled(pool);
            // A worker tells the policy after the counts have moved, and the next step must not race with that.
            assertThat(workers).allMatch(thread -> !thread.isAlive() || isWaiting(thread));
        });
        assertThat(queued).noneMatch(item -> item.task.hasStarted());
    }
}
