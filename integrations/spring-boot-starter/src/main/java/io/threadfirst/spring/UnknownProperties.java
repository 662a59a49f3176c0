package io.threadfirst.spring;

import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;

/** Refuses a misspelt property. Boot's own check would also refuse a blank one, such as a placeholder with no value. */
final class UnknownProperties {
    private UnknownProperties() {}

    static void refuse(Environment environment) {
        try {
            Binder.get(environment)
                    .bind(
                            "threadfirst",
                            Bindable.of(ThreadFirstProperties.class),
                            new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()));
        } catch (BindException failure) {
            if (!(failure.getCause() instanceof UnboundConfigurationPropertiesException unbound)) {
                throw failure;
            }
            for (ConfigurationProperty unused : unbound.getUnboundProperties()) {
                var property = new Property<>(
                        unused.getName().toString(),
                        environment.resolvePlaceholders(unused.getValue().toString()));
                if (property.isSet()) {
                    throw property.invalid("ThreadFirst has no such property");
                }
            }
        }
    }
}
