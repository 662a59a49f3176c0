package io.threadfirst;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.threadfirst.internal.observe.Traffic;
import io.threadfirst.internal.route.LearnedRoutes;
import io.threadfirst.internal.route.RouteKey;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test, and each repetition, draws its traffic from a seed of its own. */
class LearnedRoutesTest {
    private static final int SEEDS = 20;

    private final FakeClock clock = new FakeClock();
    private final LearnedRoutes routes = new LearnedRoutes(clock);
    private SplittableRandom random;

    @BeforeEach
    void seed(TestInfo test) {
        random = new SplittableRandom(test.getDisplayName().hashCode());
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            /,                                              /
            /api/v1/orders/?page=2,                         /api/v1/orders
            //api;v=1//orders;jsessionid=a,                 /api/orders
            https://host:8443/api/orders?next=/a,           /api/orders
            http://host?next=/a,                            /
            /.well-known/oauth2/getUserById/index.php,      /.well-known/oauth2/getUserById/index.php
            /orders/17/items,                               /orders/*/items
            /orders/f47ac10b-58cc-4372-a567-0e02b2c3d479,   /orders/*
            /commits/deadbeef,                              /commits/*
            /orders/ORD-2041,                               /orders/*
            /open/xK9mQzRtLpWv,                             /open/*
            /open/qzjxkwvbnm,                               /open/*
            /mail/alice@example.com,                        /mail/*
            /find/a%0Ab/../x,                               /find/*/*/x
            /users/alice/orders,                            /users/*/orders
            /users/me,                                      /users/me
            /reset/correct-horse,                           /reset/*
            /a/b/c/d/e/f/g/h/i/j,                           /a/b/c/d/e/f/g/h
            /tiles/1/2/3/4/5,                               /tiles/*/*/*
            *,                                              other
            '',                                             other
            host:443,                                       other
            """)
    void theFifthRequestHasTheRouteThatStays(String target, String name) {
        assertThat(namesOf(4, () -> target)).containsOnly("other");

        RouteKey learned = routes.routeOf(target);

        assertThat(learned).isEqualTo(RouteKey.named(name));
        assertThat(Stream.generate(() -> routes.routeOf(target)).limit(200))
                .allSatisfy(route -> assertThat(route).isSameAs(learned));
    }

    @RepeatedTest(SEEDS)
    void namesCollapseWhereverTheyStandAndHoweverPopularTheyAre() {
        for (String pattern : List.of("/*/profile", "/shops/*", "/shops/*/orders", "/users/*/orders")) {
            LearnedRoutes fresh = new LearnedRoutes(clock);
            Supplier<String> names =
                    zipf(IntStream.range(0, 2_000).mapToObj(i -> word()).toList());

            List<String> seen = Stream.generate(() -> pattern.replace("*", names.get()))
                    .limit(5_000)
                    .map(path -> fresh.routeOf(path).name())
                    .skip(4)
                    .toList();

            assertThat(new HashSet<>(seen))
                    .allMatch(name -> name.replaceAll("#\\d+", "").equals(pattern));
            assertThat(seen.stream().filter(pattern::equals).count()).isGreaterThan(4_900);
        }
    }

    @RepeatedTest(SEEDS)
    void realSiblingsStayApart() {
        List<String> paths = siblings("/api/r", random.nextInt(20, 51));
        namesOf(5_000, random.nextBoolean() ? zipf(paths) : () -> pick(paths));

        assertOwnRoutes(paths);
    }

    @RepeatedTest(SEEDS)
    void aRouteWithNamesSharesNoKeyWithASteadyOneBesideIt() {
        Set<String> steady = new HashSet<>();
        Set<String> named = new HashSet<>();
        for (int i = 0; i < 2_000; i++) {
            boolean isSteady = random.nextBoolean();
            String route = routes.routeOf(isSteady ? "/shops/nearby" : "/shops/" + word())
                    .name();
            if (i > 40) {
                (isSteady ? steady : named).add(route);
            }
        }

        assertThat(steady).hasSize(1).doesNotContainAnyElementsOf(named);
        assertThat(named).containsOnly("/shops/*");
    }

    @RepeatedTest(SEEDS)
    void aNameThatIsPolledAmongOthersIsNeverShown() {
        Supplier<String> names =
                zipf(IntStream.range(0, 2_000).mapToObj(i -> word()).toList());
        namesOf(1_000, () -> "/shops/" + names.get());

        assertThat(namesOf(10_000, () -> "/shops/alice")).isSubsetOf("/shops/*", "/shops/*#1");
    }

    @RepeatedTest(SEEDS)
    void aScanDisplacesNothingAndLeavesRoom() {
        List<String> paths = siblings("/api/r", 50);
        paths.forEach(path -> namesOf(5, () -> path));
        List<RouteKey> before = paths.stream().map(routes::routeOf).toList();

        Set<String> scanned = namesOf(10_000, () -> {
            clock.advanceMillis(100);
            return pick(List.of("", "/api", pick(paths))) + randomPath();
        });

        assertThat(scanned).allMatch(name -> name.matches("other|(/api(/r\\d+)?)?(/\\*)+"));
        assertThat(paths.stream().map(routes::routeOf))
                .zipSatisfy(before, (now, then) -> assertThat(now).isSameAs(then));
        namesOf(70, () -> "/api/later");
        assertOwnRoutes(List.of("/api/later"));
    }

    @Test
    void aRouteThatBeginsDuringAScanIsKeptApartAndNamedAfterIt() {
        namesOf(1_000, () -> "/" + word());
        namesOf(100, () -> random.nextBoolean() ? "/orders" : "/" + word());
        assertThat(routes.routeOf("/orders").name()).isEqualTo("/*#1");

        namesOf(70, () -> "/orders");

        assertOwnRoutes(List.of("/orders"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/7"})
    void aFullTableGivesUpOnlyWhatIsUnused(String id) {
        Set<String> names = namesOf(5, () -> "/steady" + id);
        for (String group : siblings("/g", 10)) {
            siblings(group + "/r", 40).forEach(path -> names.addAll(namesOf(5, () -> path + id)));
        }
        assertThat(names).hasSizeBetween(50, Traffic.MAX_ROUTES);
        RouteKey steady = routes.routeOf("/steady" + id);

        for (int second = 0; second < 70; second++) {
            clock.advance(Duration.ofSeconds(1));
            routes.routeOf("/later" + id);
            assertThat(routes.routeOf("/steady" + id)).isSameAs(steady);
        }

        assertThat(routes.routeOf("/later" + id).name()).isEqualTo("/later" + id.replace('7', '*'));
    }

    @Tag("slow")
    @Test
    void aMillionDistinctPathsCostBoundedMemory() {
        long before = Heap.liveBytes();

        Set<String> names = namesOf(1_000_000, this::randomPath);

        assertThat(Heap.liveBytes() - before).isLessThan(1 << 20);
        assertThat(names).isSubsetOf("other", "/*", "/*/*", "/*/*/*");
        assertThat(namesOf(5, () -> "/" + "x/".repeat(500_000))).allMatch(name -> name.length() < 20);
    }

    @RepeatedTest(SEEDS)
    void whateverIsSentTheNamesAreFewShortAndSafe() {
        List<String> pieces = List.of(
                "/",
                "/",
                "/",
                "/",
                "a",
                "Orders",
                "long-and-readable-word",
                "7",
                ".",
                ";",
                "?",
                "#",
                "%0A",
                "\n",
                "\"",
                "\u00e9",
                "\u0141",
                "[",
                "`",
                "{",
                "@",
                " ",
                "*",
                "://");
        Set<String> names = new HashSet<>();
        for (int i = 0; i < 500; i++) {
            String target = Stream.generate(() -> pick(pieces))
                    .limit(random.nextInt(30))
                    .collect(joining("", "/", ""));
            names.addAll(namesOf(random.nextInt(12), () -> target));
        }

        assertThat(names)
                .hasSizeBetween(5, Traffic.MAX_ROUTES)
                .allMatch(name -> name.length() < 120 && name.matches("other|/|(/([\\w.-]+|\\*(#\\d+)?))+"));
    }

    @Test
    void threadsThatLearnTogetherAgree() throws InterruptedException {
        List<String> paths = siblings("/api/r", 30);
        List<Thread> threads = IntStream.range(0, 4)
                .mapToObj(seed -> new Thread(() ->
                        new Random(seed).ints(100_000, 0, paths.size()).forEach(i -> routes.routeOf(paths.get(i)))))
                .toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }

        assertOwnRoutes(paths);
    }

    @Test
    void aKnownRouteAllocatesNothing() {
        String[] paths = Stream.generate(() -> pick(List.of("/api/cart?a", "/api/orders/" + id(), "/users/" + word())))
                .limit(30_000)
                .toArray(String[]::new);
        Arrays.stream(paths).forEach(routes::routeOf);
        ThreadMXBean memory = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        long before = memory.getCurrentThreadAllocatedBytes();
        for (String path : paths) {
            routes.routeOf(path);
        }

        assertThat(memory.getCurrentThreadAllocatedBytes() - before).isLessThan(paths.length);
    }

    private void assertOwnRoutes(List<String> paths) {
        assertThat(paths.stream().map(path -> routes.routeOf(path).name())).containsExactlyElementsOf(paths);
    }

    private Set<String> namesOf(int requests, Supplier<String> paths) {
        Set<String> names = new HashSet<>();
        for (int i = 0; i < requests; i++) {
            names.add(routes.routeOf(paths.get()).name());
        }
        return names;
    }

    private static List<String> siblings(String prefix, int count) {
        return IntStream.rangeClosed(1, count).mapToObj(i -> prefix + i).toList();
    }

    private String randomPath() {
        StringBuilder path = new StringBuilder();
        for (int segments = random.nextInt(1, 6); segments > 0; segments--) {
            path.append('/').append(random.nextInt(4) > 0 ? word() : id());
        }
        return path.toString();
    }

    private String id() {
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }

    /** Returns a word that cannot be told from a route's by its look. */
    private String word() {
        StringBuilder word = new StringBuilder();
        for (int i = 0; i < 4; i++) {
            word.append("ghklmnprstvz".charAt(random.nextInt(12))).append("aeiou".charAt(random.nextInt(5)));
        }
        return word.toString();
    }

    private String pick(List<String> values) {
        return values.get(random.nextInt(values.size()));
    }

    /** Draws the value of rank n in proportion to about 1/n. */
    private Supplier<String> zipf(List<String> values) {
        return () -> values.get((int) (Math.pow(2 * values.size() + 1, random.nextDouble()) - 1) / 2);
    }
}
