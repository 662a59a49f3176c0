package io.threadfirst.recipes.spring;

import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.recipes.Backend;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** An application with Security and Actuator, and nothing of ThreadFirst but the dependency. */
@EnableAutoConfiguration
@RestController
class Shop {
    static final boolean ON_JETTY = ClassUtils.isPresent("org.eclipse.jetty.ee10.webapp.WebAppContext", null)
            || ClassUtils.isPresent("org.eclipse.jetty.ee11.webapp.WebAppContext", null);

    private final Backend backend;

    Shop(Backend backend) {
        this.backend = backend;
    }

    static ConfigurableApplicationContext run(Backend backend, List<Class<?>> more, String... properties) {
        return createBuilder(backend, more, properties).run();
    }

    static SpringApplicationBuilder createBuilder(Backend backend, List<Class<?>> more, String... properties) {
        return new SpringApplicationBuilder(Shop.class)
                .sources(more.toArray(Class<?>[]::new))
                .initializers(fresh -> fresh.getBeanFactory().registerSingleton("backend", backend))
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "management.endpoints.web.exposure.include=health,metrics,prometheus,beans",
                        "management.endpoint.health.probes.enabled=true",
                        "management.health.diskspace.enabled=false",
                        "spring.main.banner-mode=off",
                        "spring.security.user.password=unused",
                        "logging.level.root=warn")
                .properties(properties);
    }

    static int portOf(ApplicationContext context) {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    static ThreadFirstExecutor poolOf(ApplicationContext context) {
        return context.getBean("threadFirstPool", ThreadFirstExecutor.class);
    }

    @Bean
    SecurityFilterChain openToAll(HttpSecurity http) throws Exception {
        return http.csrf(csrf -> csrf.disable()).build();
    }

    @GetMapping("/slow")
    String slow() throws InterruptedException {
        return backend.call();
    }

    @GetMapping("/later")
    CompletableFuture<String> later() {
        return backend.callAsync();
    }

    @RequestMapping("/orders/{id}")
    String order() {
        return Thread.currentThread().toString();
    }
}
