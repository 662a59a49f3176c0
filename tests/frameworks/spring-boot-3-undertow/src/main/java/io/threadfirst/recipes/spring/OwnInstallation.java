package io.threadfirst.recipes.spring;

import io.threadfirst.GateOptions;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.undertow.ThreadFirstUndertow;
import io.undertow.server.HttpHandler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.web.embedded.undertow.UndertowServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.xnio.XnioWorker;

/** What an application that installs the adapter by hand has. */
@Configuration
class OwnInstallation {
    @Bean(defaultCandidate = false, destroyMethod = "shutdownNow")
    ThreadFirstExecutor webPool() {
        return ThreadFirstExecutor.builder("web").build();
    }

    private final List<HttpHandler> gates = new CopyOnWriteArrayList<>();

    @Bean(defaultCandidate = false, destroyMethod = "shutdown")
    XnioWorker webWorker(@Qualifier("webPool") ThreadFirstExecutor pool) {
        return ThreadFirstUndertow.worker(pool);
    }

    @Bean
    DisposableBean drainBefore(@Qualifier("webWorker") XnioWorker worker) {
        return () -> {
            for (HttpHandler gate : gates) {
                ThreadFirstUndertow.drain(gate, Duration.ofSeconds(10));
            }
        };
    }

    @Bean
    WebServerFactoryCustomizer<UndertowServletWebServerFactory> threadFirst(
            @Qualifier("webPool") ThreadFirstExecutor pool, @Qualifier("webWorker") XnioWorker worker) {
        GateOptions options = GateOptions.defaults().withExemptPaths("/actuator/*");
        return factory -> {
            factory.addBuilderCustomizers(
                    builder -> builder.setWorker(worker).setByteBufferPool(ThreadFirstUndertow.bufferPool(pool)));
            factory.addDeploymentInfoCustomizers(deployment -> deployment
                    .setExecutor(null) // with virtual threads on, Boot sets one that takes requests off the pool
                    .addInitialHandlerChainWrapper(next -> {
                        HttpHandler gate = ThreadFirstUndertow.gate(pool, next, options);
                        gates.add(gate);
                        return gate;
                    }));
        };
    }
}
