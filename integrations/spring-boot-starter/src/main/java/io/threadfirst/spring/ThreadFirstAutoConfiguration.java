package io.threadfirst.spring;

import io.micrometer.core.instrument.binder.MeterBinder;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.micrometer.ThreadFirstMetrics;
import io.undertow.servlet.api.DeploymentInfo;
import org.eclipse.jetty.server.Server;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.jetty.JettyWebServerFactory;
import org.springframework.boot.web.embedded.jetty.JettyServletWebServerFactory;
import org.springframework.boot.web.embedded.undertow.UndertowServletWebServerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.web.servlet.config.annotation.AsyncSupportConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Runs a Spring MVC application's requests on a {@link ThreadFirstExecutor}, on Jetty or Undertow. The pool is the bean
 * {@code threadFirstPool}, which is injected only by that qualifier.
 */
@AutoConfiguration
@Conditional(ThreadFirstAutoConfiguration.Enabled.class)
@EnableConfigurationProperties(ThreadFirstProperties.class)
public final class ThreadFirstAutoConfiguration {
    ThreadFirstAutoConfiguration() {}

    /** Binds the value, so that {@code off} works and a misspelling is an error. */
    static final class Enabled extends SpringBootCondition {
        @Override
        public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
            boolean enabled = Property.read(context.getEnvironment(), "threadfirst.enabled", Boolean.class)
                    .orElse(true);
            return new ConditionOutcome(enabled, "threadfirst.enabled is " + enabled);
        }
    }

    @Bean
    static BeanFactoryPostProcessor threadFirstAsyncMethods(Environment environment) {
        return beans -> {
            if (Property.read(environment, "threadfirst.async-methods", Boolean.class)
                    .orElse(false)) {
                AsyncMethodExecutor.install(beans);
            }
        };
    }

    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    SmartInitializingSingleton threadFirstOnWebFlux() {
        return () -> ApplicationLog.unprotected("WebFlux");
    }

    /** The customizers have no order, so they come after Boot's and the application's. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Servlets {
        @Bean
        Protection threadFirstProtection(ThreadFirstProperties properties, ConfigurableApplicationContext context) {
            return new Protection(properties, context);
        }

        /** As a default candidate, the pool would replace Boot's executor. */
        @Bean(defaultCandidate = false, destroyMethod = "")
        @Lazy
        ThreadFirstExecutor threadFirstPool(Protection protection) {
            return protection.pool(ServerKind.onClassPath());
        }

        @Configuration(proxyBeanMethods = false)
        @ConditionalOnClass({Server.class, JettyServletWebServerFactory.class})
        static class JettyOfBoot3 {
            @Bean
            OnJetty.Boot3 threadFirstOnJetty(Protection protection) {
                return new OnJetty.Boot3(protection);
            }
        }

        @Configuration(proxyBeanMethods = false)
        @ConditionalOnClass({Server.class, JettyWebServerFactory.class})
        static class JettyOfBoot4 {
            @Bean
            OnJetty.Boot4 threadFirstOnJetty(Protection protection) {
                return new OnJetty.Boot4(protection);
            }
        }

        @Configuration(proxyBeanMethods = false)
        @ConditionalOnClass({DeploymentInfo.class, UndertowServletWebServerFactory.class})
        static class UndertowOfBoot3 {
            @Bean
            OnUndertow threadFirstOnUndertow(Protection protection) {
                return new OnUndertow(protection);
            }
        }

        @Configuration(proxyBeanMethods = false)
        @ConditionalOnClass(MeterBinder.class)
        static class Meters {
            @Bean
            MeterBinder threadFirstMeters(Protection protection) {
                return registry ->
                        protection.poolInUse().ifPresent(pool -> new ThreadFirstMetrics(pool).bindTo(registry));
            }
        }

        @Configuration(proxyBeanMethods = false)
        @ConditionalOnClass(WebMvcConfigurer.class)
        static class Controllers {
            /** After Boot's configurer, and before the application's. */
            @Bean
            @Order(1)
            WebMvcConfigurer threadFirstAsyncControllers(
                    ThreadFirstProperties properties, ConfigurableListableBeanFactory beans) {
                return new WebMvcConfigurer() {
                    @Override
                    public void configureAsyncSupport(AsyncSupportConfigurer mvc) {
                        if (properties.asyncControllers()) {
                            ControllerExecutor.install(mvc, beans);
                        }
                    }
                };
            }
        }
    }
}
