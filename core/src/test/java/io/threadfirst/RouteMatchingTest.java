package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.internal.admission.Request;
import io.threadfirst.internal.route.LearnedRoutes;
import io.threadfirst.internal.route.RouteKey;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a gate's options make of a request's path and headers. */
class RouteMatchingTest {
    private GateOptions options = GateOptions.defaults()
            .withTenantHeader("X-Tenant")
            .withRoute("/*/export", route -> {})
            .withRoute("/users/*", route -> {})
            .withRoute("/users/*/export", route -> route.maxConcurrent(2))
            .withRoute("/users/me/*", route -> {})
            .withDeadlineHeader(" X-Timeout-Ms ")
            .withRoute("/users", route -> {})
            .withRoute("/caf\u00e9/", route -> {})
            .withRoute("/reports/*", route -> route.maxConcurrent(3).maxQueueWait(Duration.ofSeconds(30)))
            .withExemptPaths("/health")
            .withShedResponse(ShedResponse.defaults())
            .withRoute("/pay/*", route -> route.priority(Priority.HIGH).maxConcurrent(9));

    private Request described(String target, Function<String, String> headers) {
        Request request = new Request(new Task());
        options.describe(request, target, headers, new LearnedRoutes(new FakeClock()));
        return request;
    }

    private RouteKey routeOf(String target) {
        return described(target, name -> null).routeKey();
    }

    private Request withHeader(String name, String value) {
        return described("/", Map.of(name, value)::get);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            /users,                 /users
            /users/?page=2,         /users
            /users/7,               /users/*
            /users/7/export,        /users/*/export
            /users/7/export/all,    /users/*
            /users/7/8/export,      /users/*
            /users/me/export,       /users/me/*
            /users/export,          /users/*
            /shops/export,          /*/export
            /caf%C3%A9,             /caf\u00e9/
            /usersx,                other
            /export,                other
            /x?/users,              other
            http://users?/users,    other
            *,                      other
            """)
    void theMostSpecificPatternNamesTheRoute(String target, String route) {
        assertThat(routeOf(target).name()).isEqualTo(route);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/reports",
                "/reports/",
                "//reports",
                "/./reports",
                "/reports;a=b/1",
                "/%72eports/1",
                "/%72eports/%",
                "/x/../reports",
                "/x/%2e%2e/reports",
                "/x/..;/reports",
                "/reports/../x",
                "/reports%2F1",
                "/reports\\1",
                "/reports#x",
                "/pay/../reports",
                "/reports/../pay",
                "http://host:80/reports/1?a",
                "/../reports"
            })
    void noSpellingOfAPathDodgesItsLimit(String target) {
        assertThat(routeOf(target))
                .isEqualTo(new RouteKey("/reports/*", 3, Duration.ofSeconds(30).toNanos(), Priority.NORMAL));
    }

    @Test
    void anEscapedSlashInAnIdDodgesNoLimit() {
        assertThat(routeOf("/users/a%2Fb/export").maxConcurrent()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/pay/../x", "/x/../pay", "/pay/%2e%2e/x", "/pay;/x", "/%70ay", "/pay/\\x", "/pay#/x"})
    void anAmbiguousPathKeepsTheLimitButGainsNoPriority(String target) {
        assertThat(routeOf(target)).isEqualTo(new RouteKey("/pay/* (ambiguous)", 9, 0, Priority.NORMAL));
        assertThat(routeOf("/pay/1?next=..%2F;").priority()).isEqualTo(Priority.HIGH);
    }

    @Test
    void aRuleForEverythingCoversWhateverAClientSends() {
        options = options.withRoute("/*", route -> {});
        String[] pieces = {"/", "/", "..", ".", "%", "%2e", "%2F", "%ff", ";", "?", "#", "\\", "*", "+", "pay", "://"};
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String target = random.ints(random.nextInt(8), 0, pieces.length)
                    .mapToObj(piece -> pieces[piece])
                    .collect(Collectors.joining("", "/", ""));
            assertThat(routeOf(target)).as(target).isNotEqualTo(RouteKey.OTHER);
        }
    }

    @ParameterizedTest
    @CsvSource({"250, 250", "' 250 ', 250", "0, 0", "007, 7"})
    void aDeadlineIsInMilliseconds(String value, long millis) {
        assertThat(withHeader("X-Timeout-Ms", value).timeoutNanos()).isEqualTo(millis * 1_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "soon", "-1", "+1", "1.5", "5s", "1e3", "1, 2", "\u0663", "99999999999999999999"})
    void aMalformedDeadlineIsIgnored(String value) {
        assertThat(withHeader("X-Timeout-Ms", value).timeoutNanos()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aLongTenantIsShortenedAndStaysItself() {
        String token = "x".repeat(8_000);

        assertThat(withHeader("X-Tenant", " acme ").tenant()).isEqualTo("acme");
        assertThat(withHeader("X-Tenant", " ").tenant()).isNull();
        assertThat(withHeader("X-Tenant", token + "a").tenant())
                .hasSizeLessThan(100)
                .isEqualTo(withHeader("X-Tenant", token + "a").tenant())
                .isNotEqualTo(withHeader("X-Tenant", token + "b").tenant());
    }

    @Test
    void noHeaderIsReadUnlessOneIsNamed() {
        options = GateOptions.defaults();

        Request request = described(null, name -> {
            throw new AssertionError("asked for " + name);
        });

        assertThat(request.routeKey()).isEqualTo(RouteKey.OTHER);
    }
}
