package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random requests with rules, tenants and timeouts, under changing load and settings. Whatever the policy has learned,
 * the promises about each request must hold after every step.
 */
class SchedulerModelTest {
    private static final int POOLS_WAIT = 4_000;
    private static final int NONE = Integer.MAX_VALUE;
    private static final List<Rule> RULES = List.of(
            new Rule("plain", NONE, NONE, Priority.NORMAL),
            new Rule("other", NONE, NONE, Priority.NORMAL),
            new Rule("narrow", 2, NONE, Priority.NORMAL),
            new Rule("patient", 3, 6_000, Priority.LOW),
            new Rule("urgent", NONE, 300, Priority.HIGH));

    private record Rule(String name, int limit, int maxWait, Priority priority) {
        RequestOptions options() {
            return RequestOptions.defaults().withRoute(name, route -> {
                route.maxConcurrent(limit).priority(priority);
                if (maxWait != NONE) {
                    route.maxQueueWait(Duration.ofMillis(maxWait));
                }
            });
        }
    }

    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    private final FakeClock clock = new FakeClock();
    private final int maxThreads = 24;
    private final SimulatedPool workers = new SimulatedPool(
            PoolTestBase.builder(0, maxThreads, 150).maxQueueWait(Duration.ofMillis(POOLS_WAIT)), clock);
    private final ThreadFirstExecutor pool = workers.pool();

    private final List<Call> waiting = new ArrayList<>();
    private final List<Call> running = new ArrayList<>();
    private long now;
    private long shed;

    private final class Call implements Sheddable {
        final Rule rule;
        final long deadline;
        Ticket ticket;

        Call(Rule rule, int timeout) {
            this.rule = rule;
            this.deadline = now + Math.min(timeout, rule.maxWait == NONE ? POOLS_WAIT : rule.maxWait);
        }

        @Override
        public void run() {
            assertThat(waiting.remove(this)).as("ends once").isTrue();
            assertThat(now).as("starts in time").isLessThan(deadline);
            assertThat(hasRoom(rule)).as("its route's limit").isTrue();
            if (!pool.isAdaptive() && pool.isStrictFifo() && pool.stats().shed(ShedReason.OVERLOAD) == 0) {
                assertThat(waiting)
                        .noneMatch(call -> call.rule.priority.compareTo(rule.priority) > 0 && hasRoom(call.rule));
            }
            running.add(this);
        }

        @Override
        public void shed(ShedReason reason) {
            // The pool would log an assertion that failed here.
            shed += waiting.remove(this) && (reason != ShedReason.EXPIRED || now >= deadline) ? 1 : 0;
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, 12);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void everyRequestEndsOnceAndNoneThatMayRunIsLeftWaiting(int seed) {
        var random = new Random(seed);
        boolean plain = seed % 3 == 0;
        pool.reconfigure(limits -> limits.adaptive(!plain).strictFifo(plain));
        // A finish is as likely however many are running, as behind a bottleneck.
        for (int arrivals : new int[] {15, 15, 80, 80, 15, 60, 0}) {
            for (int step = 0; step < 1_500; step++) {
                int draw = random.nextInt(arrivals + 70);
                if (draw >= 70) {
                    admit(random);
                } else if (draw < 30) {
                    finish(random);
                } else if (draw == 30) {
                    withdraw(random);
                } else if (draw == 31 && !plain && random.nextInt(60) == 0) {
                    pool.reconfigure(
                            limits -> limits.adaptive(random.nextInt(4) > 0).strictFifo(random.nextInt(4) == 0));
                } else {
                    passTime(random.nextInt(20));
                }
                workers.startWhatMayRun();
                check(plain);
            }
        }
        assertThat(pool.getSubmittedCount()).isZero();
        assertThat(log.lines("failed")).isEmpty();
    }

    private void admit(Random random) {
        Rule rule = RULES.get((int) (RULES.size() * Math.pow(random.nextDouble(), 3)));
        int timeout = random.nextInt(8) == 0 ? random.nextInt(500) : NONE;
        RequestOptions options = rule.options().withTenant(random.nextBoolean() ? null : "t" + random.nextInt(12));
        Call call = new Call(rule, timeout);
        waiting.add(call);
        call.ticket = pool.admit(call, timeout == NONE ? options : options.withTimeout(Duration.ofMillis(timeout)));
    }

    private void finish(Random random) {
        if (!running.isEmpty()) {
            workers.finish(running.remove(random.nextInt(running.size())).ticket);
        }
    }

    private void withdraw(Random random) {
        if (!waiting.isEmpty()) {
            assertThat(waiting.remove(random.nextInt(waiting.size())).ticket.withdraw())
                    .isTrue();
        }
    }

    private void passTime(int millis) {
        now += millis;
        clock.advanceMillis(millis);
    }

    private boolean hasRoom(Rule rule) {
        return count(running, call -> call.rule.equals(rule)) < rule.limit;
    }

    private static int count(List<Call> calls, Predicate<Call> test) {
        return (int) calls.stream().filter(test).count();
    }

    private void check(boolean plain) {
        PoolStats stats = pool.stats();
        assertThat(new long[] {stats.busy(), stats.backlog(), stats.shed()})
                .as("busy, backlog, shed")
                .containsExactly(running.size(), waiting.size(), shed);
        assertThat(stats.routes().stream().mapToLong(RouteStats::shed).sum()).isEqualTo(shed);
        for (RouteStats route : stats.routes()) {
            Predicate<Call> its = call -> call.rule.name.equals(route.name());
            assertThat(new int[] {route.running(), route.waiting()})
                    .containsExactly(count(running, its), count(waiting, its));
        }
        assertThat(waiting.size()).isLessThanOrEqualTo(150);
        assertThat(count(waiting, call -> call.deadline <= now)).as("overdue").isZero();
        // Learning keeps at most half of the threads. A patient request is never passed over.
        int least = !pool.isAdaptive() ? maxThreads : Math.min(stats.limit(), maxThreads / 2);
        if (running.size() < least) {
            assertThat(count(waiting, call -> (plain || call.rule.maxWait != NONE) && hasRoom(call.rule)))
                    .as("left waiting")
                    .isZero();
        }
    }
}
