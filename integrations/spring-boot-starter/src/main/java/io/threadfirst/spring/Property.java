package io.threadfirst.spring;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.core.env.Environment;

/** A value with the name of the property that gave it, so that an error can name that. Unset, it is null or blank. */
record Property<T>(String name, @Nullable T value) {
    static <T> Property<T> ours(String name, @Nullable T value) {
        return new Property<>("threadfirst." + name, value);
    }

    static <T> Property<T> read(Environment environment, String name, Class<T> type) {
        return new Property<>(name, Binder.get(environment).bind(name, type).orElse(null));
    }

    boolean isSet() {
        return value != null && !value.toString().isBlank();
    }

    T orElse(T fallback) {
        return value != null && isSet() ? value : fallback;
    }

    Property<T> or(Property<T> other) {
        return isSet() ? this : other;
    }

    Property<T> map(Function<T, @Nullable T> change) {
        return new Property<>(name, value == null ? null : change.apply(value));
    }

    /** Hands the value, if there is one, to a setter that checks it. */
    void giveTo(Consumer<T> setter) {
        try {
            if (value != null && isSet()) {
                setter.accept(value);
            }
        } catch (IllegalArgumentException bad) {
            throw invalid(String.valueOf(bad.getMessage()));
        }
    }

    InvalidConfigurationPropertyValueException invalid(String reason) {
        return new InvalidConfigurationPropertyValueException(name, value, reason);
    }
}
