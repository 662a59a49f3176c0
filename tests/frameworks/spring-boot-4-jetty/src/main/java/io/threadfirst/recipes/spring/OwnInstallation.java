package io.threadfirst.recipes.spring;

import io.threadfirst.GateOptions;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.jetty.ThreadFirstJetty;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.jetty.ConfigurableJettyWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What an application that installs the adapter by hand has. */
@Configuration
class OwnInstallation {
    @Bean(defaultCandidate = false, destroyMethod = "shutdownNow")
    ThreadFirstExecutor webPool() {
        return ThreadFirstExecutor.builder("web").build();
    }

    @Bean
    WebServerFactoryCustomizer<ConfigurableJettyWebServerFactory> threadFirst(
            @Qualifier("webPool") ThreadFirstExecutor pool) {
        GateOptions options = GateOptions.defaults().withExemptPaths("/actuator/*");
        return factory -> {
            factory.setThreadPool(ThreadFirstJetty.threadPool(pool));
            factory.addServerCustomizers(server -> server.insertHandler(ThreadFirstJetty.gate(pool, options)));
        };
    }
}
