package io.threadfirst;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules, tenants and timeouts without a server. */
class RequestOptionsTest extends PoolTestBase {
    private static final RequestOptions PLAIN = RequestOptions.defaults();

    private final ThreadFirstExecutor pool =
            pool(builder(0, 3, 10).maxQueueWait(Duration.ofSeconds(10)).clock(clock));

    private Task admit(RequestOptions options) {
        Task request = blocking();
        pool.admit(request, options);
        return request;
    }

    private List<Task> start(int requests, RequestOptions options) {
        List<Task> running =
                Stream.generate(() -> admit(options)).limit(requests).toList();
        running.forEach(Task::awaitStart);
        return running;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRouteRunsNoMoreThanItsLimitAndLeavesTheOtherThreadsFree(boolean adaptive) {
        pool.reconfigure(limits -> limits.adaptive(adaptive));
        Task first = start(1, PLAIN.withRoute("reports", route -> route.maxConcurrent(1)))
                .get(0);
        Task second = admit(PLAIN.withTenant("acme").withRoute("reports", route -> route.maxConcurrent(1)));
        start(2, PLAIN.withRoute("cart"));

        assertThat(pool.stats().routes())
                .containsExactlyInAnyOrder(new RouteStats("reports", 1, 1, 0), new RouteStats("cart", 2, 0, 0));
        assertThat(pool.stats().limit()).isEqualTo(3);
        first.release();
        second.awaitStart();
    }

    @Test
    void aRoutesOwnWaitReplacesThePools() {
        start(3, PLAIN);
        Task patient = admit(PLAIN.withRoute("patient", route -> route.maxQueueWait(Duration.ofSeconds(30))));
        Task hasty = admit(PLAIN.withRoute("hasty", route -> route.maxQueueWait(Duration.ofMillis(100))));

        clock.advanceMillis(99);
        assertThat(hasty.shedReason()).isNull();
        clock.advanceMillis(1);
        assertThat(hasty.shedReason()).isEqualTo(ShedReason.EXPIRED);
        assertThat(pool.stats().routes()).contains(new RouteStats("hasty", 0, 0, 1));
        clock.advanceMillis(29_899);
        assertThat(patient.shedReason()).isNull();
        clock.advanceMillis(1);
        assertThat(patient.shedReason()).isEqualTo(ShedReason.EXPIRED);
    }

    @Test
    void aHigherPriorityGoesFirst() {
        Task previous = start(3, PLAIN).get(0);
        Task low = admit(PLAIN.withRoute("low", route -> route.priority(Priority.LOW)));
        Task normal = admit(PLAIN);
        Task high = admit(PLAIN.withRoute("high", route -> route.priority(Priority.HIGH)));

        for (Task next : List.of(high, normal, low)) {
            previous.release();
            next.awaitStart();
            previous = next;
        }
    }

    @Test
    void theTenantWithFewerThreadsGoesFirst() {
        List<Task> running = start(3, PLAIN.withTenant("big"));
        Task big = admit(PLAIN.withTenant("big"));
        Task small = admit(PLAIN.withTenant("small"));

        running.get(0).release();

        small.awaitStart();
        assertThat(big.hasStarted()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void inAFullQueueAFloodGivesUpItsNewestPlaceUnlessTheOrderIsStrict(boolean strict) {
        pool.reconfigure(limits -> limits.queueCapacity(20).strictFifo(strict));
        RequestOptions search = PLAIN.withRoute("search");
        start(3, search);
        List<Task> flood = Stream.generate(() -> admit(search)).limit(20).toList();

        Task newcomer = admit(PLAIN.withRoute("cart"));

        assertThat((strict ? newcomer : flood.get(19)).shedReason()).isEqualTo(ShedReason.QUEUE_FULL);
        assertThat(pool.stats().shed()).isEqualTo(1);
    }

    @Test
    void aShortLineGivesUpAPlaceOnlyToAHigherPriority() {
        start(3, PLAIN);
        List<Task> line = Stream.generate(() -> admit(PLAIN)).limit(10).toList();

        assertThat(admit(PLAIN.withRoute("cart")).shedReason()).isEqualTo(ShedReason.QUEUE_FULL);
        assertThat(admit(PLAIN.withRoute("pay", route -> route.priority(Priority.HIGH)))
                        .shedReason())
                .isNull();
        assertThat(line.get(9).shedReason()).isEqualTo(ShedReason.QUEUE_FULL);
    }

    @Test
    void threadsThatPlainTasksHoldDoNotPassForThoseKeptForARoute() {
        pool.reconfigure(limits -> limits.maxThreads(30).queueCapacity(100));
        RequestOptions cart = PLAIN.withRoute("cart");
        occupy(pool, 10);
        for (int second = 0; second < 5; second++) {
            start(1, cart).get(0).release();
            eventually(() -> assertThat(pool.stats().routes()).containsExactly(new RouteStats("cart", 0, 0, 0)));
            clock.advanceMillis(1_000);
        }

        for (int i = 0; i < 30; i++) {
            admit(PLAIN.withRoute("reports"));
        }

        eventually(() -> assertThat(pool.stats().routes()).contains(new RouteStats("reports", 17, 13, 0)));
        admit(cart).awaitStart();
    }

    @Test
    void aTimeoutOnlyShortensTheWait() {
        start(3, PLAIN);
        Task longer = admit(PLAIN.withTimeout(ChronoUnit.FOREVER.getDuration()));
        Task shorter = admit(PLAIN.withTimeout(Duration.ofMillis(200)));

        clock.advanceMillis(199);
        assertThat(shorter.shedReason()).isNull();
        clock.advanceMillis(1);
        assertThat(shorter.shedReason()).isEqualTo(ShedReason.EXPIRED);
        assertThat(longer.shedReason()).isNull();
        clock.advanceMillis(9_800);
        assertThat(longer.shedReason()).isNotNull();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, Long.MIN_VALUE})
    void aRequestWithNoTimeLeftIsShedThoughAThreadIsFree(long seconds) {
        assertThat(admit(PLAIN.withTimeout(Duration.ofSeconds(seconds))).shedReason())
                .isEqualTo(ShedReason.EXPIRED);
    }

    @Tag("slow")
    @Test
    void aMillionRoutesAndTenantsCostBoundedMemory() {
        start(3, PLAIN);
        Task request = blocking();
        long before = Heap.liveBytes();

        for (int i = 0; i < 1_000_000; i++) {
            pool.admit(request, PLAIN.withRoute("route-" + i).withTenant("tenant-" + i))
                    .withdraw();
        }

        assertThat(Heap.liveBytes() - before).isLessThan(2 << 20);
        assertThat(pool.stats().routes()).hasSizeLessThanOrEqualTo(128);
    }

    @Test
    void aBadValueIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PLAIN.withRoute("a\nb"))
                .withMessageContainingAll("RequestOptions: route (\"a", "must not contain control characters");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PLAIN.withRoute("a".repeat(201)))
                .withMessageEndingWith("must have at most 200 characters");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PLAIN.withRoute("reports", route -> route.maxConcurrent(-1)))
                .withMessage("RequestOptions, route \"reports\": maxConcurrent (-1) must be at least 1");
        assertThatNullPointerException()
                .isThrownBy(() -> PLAIN.withTimeout(null))
                .withMessage("RequestOptions: timeout is null");
    }
}
