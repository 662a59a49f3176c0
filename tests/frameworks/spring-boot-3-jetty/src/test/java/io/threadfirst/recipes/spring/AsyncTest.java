package io.threadfirst.recipes.spring;

import static io.threadfirst.waiting.Eventually.resultOf;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.observation.ObservationRegistry;
import io.threadfirst.RouteStats;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.recipes.Backend;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.task.ThreadPoolTaskExecutorCustomizer;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.WebAsyncTask;
import org.springframework.web.servlet.config.annotation.AsyncSupportConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

class AsyncTest extends ShopFixture {
    private static final ThreadLocal<String> MARK = new ThreadLocal<>();

    @RestController
    static class Deferring {
        private final Backend backend;
        private final ObservationRegistry observations;

        Deferring(Backend backend, ObservationRegistry observations) {
            this.backend = backend;
            this.observations = observations;
        }

        @GetMapping("/callable")
        Callable<String> callable() {
            return backend::call;
        }

        @GetMapping("/stream")
        StreamingResponseBody stream() {
            return out -> {
                try {
                    out.write(backend.call().getBytes(StandardCharsets.UTF_8));
                } catch (InterruptedException stopped) {
                    throw new IOException(stopped);
                }
            };
        }

        @GetMapping("/endless")
        StreamingResponseBody endless() {
            return out -> {
                while (true) {
                    out.write(new byte[65_536]);
                }
            };
        }

        @GetMapping("/impatient")
        WebAsyncTask<String> impatient() {
            return new WebAsyncTask<>(100, () -> backend.callAsync().join());
        }

        @GetMapping("/context")
        Callable<String> context() {
            return () -> MARK.get() + " " + (observations.getCurrentObservation() == null ? "unobserved" : "observed");
        }
    }

    static class Marking implements ThreadPoolTaskExecutorCustomizer {
        @Override
        public void customize(ThreadPoolTaskExecutor executor) {
            executor.setTaskDecorator(task -> () -> {
                MARK.set("decorated");
                try {
                    task.run();
                } finally {
                    MARK.remove();
                }
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/callable", "/stream"})
    void deferredWorkHoldsItsRequestsThreadSoTheSurplusIsShed(String path) throws IOException {
        start(
                List.of(Deferring.class),
                "threadfirst.queue-capacity=0",
                "threadfirst.routes[0].path=" + path,
                "threadfirst.routes[0].max-concurrent=20");
        List<RawHttp1> clients = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            clients.add(connect().get(path));
        }
        until(() -> backend.calls() == 20);

        assertThat(pool.stats().routes())
                .filteredOn(route -> route.name().equals(path))
                .extracting(RouteStats::running)
                .containsExactly(20);
        assertThat(status(path)).isEqualTo(503);
        assertThat(status("/orders/1")).isEqualTo(200);

        backend.release();
        assertThat(clients)
                .allSatisfy(client -> assertThat(client.reply().body()).matches("web-\\d+"));
    }

    @Test
    void aCallableKeepsItsTimeoutItsDecoratorAndItsObservation() throws IOException {
        start(List.of(Deferring.class, Marking.class));
        RawHttp1 client = connect();

        // It ignores the interrupt, as a blocked driver does, and must not hold up its connection.
        client.get("/impatient").expect(503);
        client.get("/context").expect("decorated observed");
        assertThat(pool.stats().shed()).isZero();
    }

    @Test
    void aCallableTimesOutEvenWhenSuchAsItHoldEveryThread() {
        start(List.of(Deferring.class), "threadfirst.max-threads=1");

        assertThat(status("/impatient")).isEqualTo(503);
        assertThat(pool.stats().shed()).isZero();
    }

    @Test
    void aStreamThatIsNeverReadGivesItsThreadToAWaitingRequest() throws IOException {
        start(
                List.of(Deferring.class),
                "threadfirst.max-threads=1",
                "threadfirst.max-queue-wait=5m",
                "threadfirst.strict-fifo=true",
                "spring.mvc.async.request-timeout=5m");
        connect().get("/endless").replyHead();
        awaitClientWaits(1);

        RawHttp1 waiting = admit("/orders/1");

        advanceUntilClientTimeouts(1);

        waiting.expect(200);
        assertThat(pool.stats().clientTimeouts()).isOne();
    }

    static class OwnExecutor implements WebMvcConfigurer {
        @Override
        public void configureAsyncSupport(AsyncSupportConfigurer mvc) {
            mvc.setTaskExecutor(new SimpleAsyncTaskExecutor("own-"));
        }
    }

    @Test
    void theApplicationsOwnChoiceOfExecutorStands() {
        start(List.of(Deferring.class, OwnExecutor.class));
        backend.release();

        assertThat(get("/callable").body()).startsWith("own-");
    }

    static class Wrapping implements BeanPostProcessor {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            return bean instanceof ThreadPoolTaskExecutor boots ? new TaskExecutorAdapter(boots) : bean;
        }
    }

    @Test
    void soDoesBootsIfTheApplicationHasWrappedIt() {
        start(List.of(Deferring.class, Wrapping.class));
        backend.release();

        assertThat(get("/callable").body()).startsWith("task-");
    }

    @EnableAsync
    @EnableScheduling
    static class Mailer {
        @Async
        public CompletableFuture<String> send(Backend backend) throws InterruptedException {
            return CompletableFuture.completedFuture(backend.call() + " " + MARK.get());
        }
    }

    private List<CompletableFuture<String>> sendMail(int count) throws InterruptedException {
        List<CompletableFuture<String>> sent = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            sent.add(context.getBean(Mailer.class).send(backend));
        }
        return sent;
    }

    @Test
    void byDefaultAsyncMethodsStayOnBootsEightThreads() throws InterruptedException {
        start(List.of(Mailer.class));
        sendMail(30);

        assertThat(context.getBean("applicationTaskExecutor", ThreadPoolTaskExecutor.class)
                        .getQueueSize())
                .isEqualTo(22);
        backend.release();
    }

    @Test
    void onePropertyMakesThemGrowBeforeTheyQueue() throws InterruptedException {
        start(
                List.of(Mailer.class, Marking.class),
                "threadfirst.async-methods=true",
                "spring.task.execution.pool.max-size=25");
        var executor = context.getBean("applicationTaskExecutor", ThreadPoolTaskExecutor.class);
        var sent = sendMail(30);

        until(() -> backend.calls() == 25);
        assertThat(executor.getQueueSize()).isEqualTo(5);
        assertThat(get("/actuator/prometheus").body())
                .contains("executor_active_threads{name=\"applicationTaskExecutor\"} 25");

        backend.release();
        assertThat(sent).allSatisfy(mail -> assertThat(resultOf(mail)).matches("task-\\d+ decorated"));
        clock.advanceDuring(context::close);
        until(executor.getThreadPoolExecutor()::isTerminated);
    }
}
