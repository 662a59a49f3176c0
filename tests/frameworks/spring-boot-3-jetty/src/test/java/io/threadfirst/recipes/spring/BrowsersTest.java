package io.threadfirst.recipes.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.RawHttp1;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.CrossOrigin;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.filter.CorsFilter;
import org.springframework.web.servlet.config.annotation.CorsRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

class BrowsersTest extends ShopFixture {
    private static final String APP = "https://app.example.com";
    private static final String PARTNER = "https://partner.example.com";
    private static final String STRANGER = "https://stranger.example.net";
    private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";

    /** Returns who may read the 503. */
    private String reader(String path, String origin) {
        RawHttp1.Reply reply = get(path, "Origin: " + origin);
        assertThat(reply.status()).isEqualTo(503);
        if (reply.headers().containsKey(ALLOW_ORIGIN)) {
            assertThat(reply.headers().get("Access-Control-Expose-Headers")).contains("Retry-After");
        }
        return reply.headers().get(ALLOW_ORIGIN);
    }

    private void assertReads(String path, String origin, String allowed) {
        assertThat(reader(path, origin)).isEqualTo(allowed);
    }

    private RawHttp1.Reply preflight(String path, String origin, String method) {
        try (RawHttp1 client = new RawHttp1(port())) {
            return client.send(RawHttp1.head(
                            "OPTIONS", path, "Origin: " + origin, "Access-Control-Request-Method: " + method))
                    .replyHead();
        } catch (IOException failure) {
            throw new AssertionError(failure);
        }
    }

    private static CorsConfiguration allowing(String origin) {
        CorsConfiguration rules = new CorsConfiguration();
        rules.addAllowedOrigin(origin);
        return rules;
    }

    @RestController
    static class InMvc implements WebMvcConfigurer {
        @Override
        public void addCorsMappings(CorsRegistry registry) {
            registry.addMapping("/orders/**")
                    .allowedOriginPatterns("https://*.example.com")
                    .allowedMethods("GET", "PUT")
                    .allowCredentials(true);
        }

        @CrossOrigin
        @GetMapping(path = "/prices", params = "currency=EUR")
        String prices() {
            return "free";
        }
    }

    @Test
    void mvcsRulesDecideForEachPath() {
        start(List.of(InMvc.class), "server.servlet.context-path=/shop");
        fill();

        assertReads("/shop/orders/1", APP, APP);
        assertThat(get("/shop/orders/1", "Origin: " + APP).headers())
                .containsEntry("Access-Control-Allow-Credentials", "true");
        assertReads("/shop/prices?currency=EUR", STRANGER, "*");
        assertThat(reader("/shop/orders/1", STRANGER)).isNull();
        assertThat(reader("/shop/orders/1", "https://[bad")).isNull();
        assertThat(reader("/shop/slow", APP)).isNull();

        assertThat(preflight("/shop/orders/1", APP, "PUT").headers()).containsEntry(ALLOW_ORIGIN, APP);
        assertThat(preflight("/shop/orders/1", APP, "DELETE").status()).isEqualTo(403);
        assertThat(preflight("/shop/orders/1", STRANGER, "PUT").status()).isEqualTo(403);
    }

    static class InSecurity {
        final CompletableFuture<Void> database = new CompletableFuture<>();

        @Bean
        @Order(0)
        SecurityFilterChain orders(HttpSecurity http) throws Exception {
            return http.securityMatcher("/orders/**")
                    .cors(cors -> cors.configurationSource(request -> {
                        if (request.getRequestURI().endsWith("/stuck")) {
                            database.join();
                        }
                        return allowing(APP);
                    }))
                    .authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                    .build();
        }

        @Bean
        FilterRegistrationBean<CorsFilter> partners() {
            var registration = new FilterRegistrationBean<>(new CorsFilter(request -> allowing(PARTNER)));
            registration.addUrlPatterns("/slow/*");
            return registration;
        }
    }

    @Test
    void soDoSecuritysAndPlainFilters() {
        start(List.of(InSecurity.class), "threadfirst.allowed-origins=http://localhost:3000/");
        atEnd(() -> context.getBean(InSecurity.class).database.complete(null));
        fill();

        assertReads("/orders/1", APP, APP);
        assertReads("/slow", PARTNER, PARTNER);
        assertReads("/later", "http://localhost:3000", "http://localhost:3000");
        assertThat(reader("/orders/1", PARTNER)).isNull();
        assertThat(reader("/slow", APP)).isNull();
        assertThat(reader("/later", APP)).isNull();
        assertThat(preflight("/orders/1", APP, "GET").headers()).containsEntry(ALLOW_ORIGIN, APP);

        clock.advanceDuring(() ->
                assertThat(reader("/orders/stuck", APP)).as("rules that block").isNull());
    }
}
