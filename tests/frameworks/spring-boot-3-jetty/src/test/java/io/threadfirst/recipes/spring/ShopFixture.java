package io.threadfirst.recipes.spring;

import io.threadfirst.PoolBuilder;
import io.threadfirst.kit.Fixture;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.recipes.Backend;
import io.threadfirst.spring.ThreadFirstCustomizer;
import java.io.IOException;
import java.util.List;
import org.springframework.context.ConfigurableApplicationContext;

abstract class ShopFixture extends Fixture {
    final Backend backend = new Backend();
    ConfigurableApplicationContext context;

    @Override
    protected int port() {
        return Shop.portOf(context);
    }

    void start(String... properties) {
        start(List.of(), properties);
    }

    void start(List<Class<?>> more, String... properties) {
        ThreadFirstCustomizer fakeClock = new ThreadFirstCustomizer() {
            @Override
            public void customize(PoolBuilder builder) {
                clock.installOn(builder);
            }
        };
        context = Shop.createBuilder(backend, more, properties)
                .initializers(fresh -> fresh.getBeanFactory().registerSingleton("fakeClock", fakeClock))
                .run();
        atEnd(() -> clock.advanceDuring(context::close));
        atEnd(backend::release);
        pool = Shop.poolOf(context);
    }

    /** From now on the pool sheds every request. */
    void fill() {
        awaitIdle();
        pool.reconfigure(limits -> limits.minThreads(1).maxThreads(1).queueCapacity(0));
        fillThreads();
    }

    RawHttp1.Reply send(String method, String target, String... headers) {
        try (RawHttp1 client = new RawHttp1(port())) {
            return client.send(RawHttp1.head(method, target, headers)).reply();
        } catch (IOException failure) {
            throw new AssertionError(target, failure);
        }
    }

    RawHttp1.Reply get(String target, String... headers) {
        return send("GET", target, headers);
    }

    int status(String target) {
        return get(target).status();
    }
}
